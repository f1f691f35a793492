#include "authoring/needs/checked_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "authoring/text/properties.h"
#include "base/message.h"

namespace nav::detail {

CheckedTable::CheckedTable(const TomlValue& table, std::initializer_list<std::span<const KeySchema>> key_groups,
                           std::span<const std::string> need_names, std::size_t own_need, OtherKeys others)
    : table_(&table), need_names_(need_names), own_need_(own_need) {
    for (const std::span<const KeySchema> group : key_groups) keys_.insert(keys_.end(), group.begin(), group.end());
    if (others == OtherKeys::refused) refuse_other_keys();
    for (const KeySchema& key : keys_) {
        if (has(key.name) || !key.initial.empty()) check(key);
    }
}

std::optional<double> CheckedTable::find_number(std::string_view key) const {
    return has(key) ? table_->at(key).number() : schema_of(key)->fallback;
}

Properties CheckedTable::properties(std::string_view key) const {
    return has(key) ? properties_of_toml(table_->at(key)) : Properties();
}

std::size_t CheckedTable::choice(std::string_view key) const {
    return has(key) ? table_->at(key).choice(schema_of(key)->choices) : 0;
}

std::size_t CheckedTable::need(std::string_view key) const {
    if (!has(key)) return own_need_;
    const std::string wanted = name(key);
    const auto found = std::ranges::find(need_names_, wanted);
    if (found != need_names_.end()) return found - need_names_.begin();
    table_->at(key).refuse(fmt::format("there is no need {}{}", excerpt(wanted), did_you_mean(wanted, need_names_)));
}

Properties CheckedTable::parameters() const {
    TomlValue others = *table_;
    std::erase_if(others.members, [&](const TomlValue& member) { return schema_of(member.key) != nullptr; });
    return properties_of_toml(others);
}

const KeySchema* CheckedTable::schema_of(std::string_view key) const {
    const auto found = std::ranges::find(keys_, key, &KeySchema::name);
    return found == keys_.end() ? nullptr : &*found;
}

void CheckedTable::refuse_other_keys() const {
    std::vector<std::string_view> names(keys_.size());
    std::ranges::transform(keys_, names.begin(), &KeySchema::name);
    const std::string listed = fmt::format("'{}'", fmt::join(names, "', '"));
    if (!table_->is_table()) table_->expected("a table with keys among " + listed);
    for (const TomlValue& member : table_->members) {
        if (schema_of(member.key) != nullptr) continue;
        const std::string hint = did_you_mean(member.key, names);
        member.refuse(fmt::format("unknown key {} in {}{}", excerpt(member.key), excerpt(table_->key),
                                  hint.empty() ? "; the keys here are " + listed : hint));
    }
}

/// Each accessor throws if the value is not of its form, so the results are not needed.
void CheckedTable::check(const KeySchema& key) const {
    const TomlValue& value = table_->at(key.name);
    if (key.form == KeyForm::name) static_cast<void>(value.name());
    if (key.form == KeyForm::need) static_cast<void>(need(key.name));
    if (key.form == KeyForm::number) static_cast<void>(value.number());
    if (key.form == KeyForm::amount) static_cast<void>(value.not_negative());
    if (key.form == KeyForm::positive) static_cast<void>(value.positive());
    if (key.form == KeyForm::flag) static_cast<void>(value.boolean());
    if (key.form == KeyForm::point) static_cast<void>(value.point());
    if (key.form == KeyForm::properties) static_cast<void>(properties(key.name));
    if (key.form == KeyForm::choice) static_cast<void>(choice(key.name));
    if (!key.not_below.empty() && has(key.not_below) && value.number() < number(key.not_below))
        value.refuse(fmt::format("'{}' is below '{}'", key.name, key.not_below));
}

}  // namespace nav::detail
