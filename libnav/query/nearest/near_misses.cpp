#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"
#include "base/utf8.h"
#include "nav/entities.h"

namespace nav {
namespace {

/// Whether a character is a part of the one before it in Unicode's decomposed form: an accent, a kana's voicing mark,
/// or a Hangul vowel or final.
bool is_combining(char32_t code) {
    return (code >= 0x300 && code <= 0x36F) || code == 0x3099 || code == 0x309A || (code >= 0x1160 && code <= 0x11FF);
}

/// Removes the first character from `text`, with those that combine with it. Sets `is_decomposed` if there are any.
std::string_view take_cluster(std::string_view& text, bool& is_decomposed) {
    std::size_t size = std::max<std::size_t>(detail::first_sequence(text).size, 1);
    is_decomposed = false;
    while (size < text.size() && is_combining(detail::first_sequence(text.substr(size)).code)) {
        size += detail::first_sequence(text.substr(size)).size;
        is_decomposed = true;
    }
    const std::string_view cluster = text.substr(0, size);
    text.remove_prefix(size);
    return cluster;
}

/// Whether two different texts are equal except where one has a decomposed character and the other a composed one.
bool differ_by_composition(std::string_view a, std::string_view b) {
    while (!a.empty() && !b.empty()) {
        std::array<bool, 2> decomposed{};
        const std::array clusters{take_cluster(a, decomposed[0]), take_cluster(b, decomposed[1])};
        const bool may_be_one = decomposed[0] != decomposed[1] && clusters[0].size() > 1 && clusters[1].size() > 1;
        if (clusters[0] != clusters[1] && !may_be_one) return false;
    }
    return a.empty() && b.empty();
}

/// `what` is "the property" or the like.
void warn_of_near_miss(std::string_view what, std::string_view wanted, const std::set<std::string_view>& present,
                       std::vector<std::string>& warnings) {
    for (const std::string_view other : present) {
        if (other == wanted) continue;
        const bool by_case = detail::lower_case(detail::trimmed(other)) == detail::lower_case(detail::trimmed(wanted));
        if (!by_case && !differ_by_composition(other, wanted)) continue;
        warnings.push_back(fmt::format(
            "some entities have {} {}, which does not match {}: {}", what, detail::excerpt(other),
            detail::excerpt(wanted),
            by_case ? "case and spaces count" : "one stores an accent as a character of its own (decomposed Unicode)"));
        return;
    }
    if (present.contains(wanted)) return;
    const std::string suggestion = detail::did_you_mean(wanted, std::vector(present.begin(), present.end()));
    if (!suggestion.empty())
        warnings.push_back(fmt::format("no entity has {} {}{}", what, detail::excerpt(wanted), suggestion));
}

}  // namespace

std::vector<std::string> near_miss_warnings(const Snapshot& world, const Properties& where) {
    std::vector<std::string> warnings;
    if (where.empty()) return warnings;
    const std::vector<const Entity*> entities = list_entities(world);
    for (const auto& [wanted_name, wanted_value] : where) {
        std::set<std::string_view> names;
        std::set<std::string_view> texts;
        for (const Entity* entity : entities) {
            for (const auto& [name, value] : entity->properties) {
                names.insert(name);
                const auto* text = std::get_if<std::string>(&value);
                if (text != nullptr && name == wanted_name) texts.insert(*text);
            }
        }
        warn_of_near_miss("the property", wanted_name, names, warnings);
        if (const auto* text = std::get_if<std::string>(&wanted_value))
            warn_of_near_miss("the value", *text, texts, warnings);
    }
    return warnings;
}

}  // namespace nav
