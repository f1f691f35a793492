#include "authoring/manifest/defined_names.h"

#include <set>
#include <tuple>

#include "authoring/manifest/name_pattern.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {

const std::string& DefinedNames::add(const std::string& name, const TomlValue& table) {
    const auto [first, is_new] = origins_.emplace(name, table.origin);
    if (is_new) return first->first;
    if (table.find("each") != nullptr && first->second == table.origin) {
        table.refuse(fmt::format("two files give the name {}; try name = \"{{folder}}-{{stem}}\"", excerpt(name)));
    }
    table.refuse(fmt::format("{} {} is already defined at {}", kind_, excerpt(name), first->second));
}

void DefinedNames::mention(std::string_view name) {
    if (!name.empty()) origins_.emplace(name, "");
}

std::string DefinedNames::problem(const std::string& wanted) const {
    if (origins_.contains(wanted)) return {};
    std::vector<std::string_view> names;
    names.reserve(origins_.size());
    for (const auto& [name, origin] : origins_) names.push_back(name);
    return fmt::format("there is no {} {}{}", kind_, excerpt(wanted), did_you_mean(wanted, names));
}

const std::string& DefinedNames::exactly(const TomlValue& written) const {
    if (const std::string fault = problem(written.name()); !fault.empty()) written.refuse(fault);
    return written.name();
}

void DefinedNames::require(std::span<const TomlValue> names) const {
    for (const TomlValue& name : names) std::ignore = exactly(name);
}

std::vector<std::string> DefinedNames::matching(std::span<const TomlValue> patterns,
                                                std::vector<std::string>& warnings) const {
    std::vector<std::string> found;
    std::set<std::string_view> seen;
    const auto take = [&](const std::string& name) {
        if (seen.insert(name).second) found.push_back(name);
    };
    for (const TomlValue& pattern : patterns) {
        if (!has_wildcard(pattern.name()) || origins_.contains(pattern.name())) {
            take(exactly(pattern));
            continue;
        }
        bool matched = false;
        for (const auto& [name, origin] : origins_) {
            if (!wildcard_match(pattern.name(), name)) continue;
            take(name);
            matched = true;
        }
        if (!matched)
            warnings.push_back(fmt::format("{}: {} matches no {}", pattern.origin, excerpt(pattern.name()), kind_));
    }
    return found;
}

}  // namespace nav::detail
