#pragma once

#include <map>

#include "agents/needs/rules.h"
#include "authoring/text/toml_value.h"

// The types that every needs file may use. Each reads its own table, and throws `Failure` with the place.

namespace nav::detail {

template <class Read>
using BuiltInTypes = std::map<std::string_view, Read*, std::less<>>;

/// Sets `ActionRule::make` and `ActionRule::item`.
BuiltInTypes<ActionRule(const TomlValue&)> built_in_actions();

/// Where a requirement stands in its file.
struct RequirementPlace {
    /// Of which only the outlines' names and ranges are there yet.
    const NeedRules* rules = nullptr;
    std::size_t need = 0;
    /// Whether the method can have an item by then.
    bool has_item = false;

    /// The one that the table's key `need` names, or else the one that it stands in.
    [[nodiscard]] std::size_t need_named_in(const TomlValue& table) const;
};

BuiltInTypes<NeedRequirement(const TomlValue&, const RequirementPlace&)> built_in_requirements();

/// They take no parameters.
BuiltInTypes<std::vector<std::size_t>(NeedContext&, const Need&)> built_in_iterators();

inline bool need_flag(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value != nullptr && value->boolean();
}

/// A length or a time, which may be left out.
inline std::optional<double> need_amount(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value == nullptr ? std::nullopt : std::optional(value->not_negative());
}

}  // namespace nav::detail
