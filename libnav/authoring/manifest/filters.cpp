#include "authoring/manifest/tables.h"

#include <algorithm>

#include "authoring/text/world_tables.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

std::string listed_words(std::span<const std::string_view> words) {
    std::string text;
    for (const std::string_view word : words) text += fmt::format("{}'{}'", text.empty() ? "" : ", ", word);
    return text;
}

[[noreturn]] void refuse_unknown_setting(const TomlValue& member) {
    std::vector<std::string_view> keys{"name", "altitude", "medium_costs"};
    for (const PathSetting& setting : path_settings()) keys.push_back(setting.name);
    for (const TravellerSetting& setting : traveller_settings()) keys.push_back(setting.name);
    const std::string hint = did_you_mean(member.key, keys);
    member.refuse(fmt::format("unknown key {} in 'filter'{}", excerpt(member.key),
                              hint.empty() ? "; the keys here are " + listed_words(keys) : hint));
}

double read_setting_value(const TomlValue& member, const PathSetting& setting) {
    if (setting.kind == PathSetting::Kind::flag) return member.boolean() ? 1 : 0;
    if (setting.kind == PathSetting::Kind::choice) {
        const auto chosen = std::ranges::find(setting.choices, member.is_text() ? lower_case(member.text()) : "");
        if (chosen == setting.choices.end()) member.expected("one of " + listed_words(setting.choices));
        return static_cast<double>(chosen - setting.choices.begin());
    }
    const double value = member.not_negative();
    if (value > setting.largest) member.expected(fmt::format("at most {:g}", setting.largest));
    if (!setting.allows(value)) member.expected("a whole number");
    return value;
}

std::vector<std::string> read_setting_names(const TomlValue& member, const TravellerSetting& setting) {
    if (setting.single) return {member.name()};
    std::vector<std::string> names;
    for (const TomlValue& item : member.items()) names.push_back(item.name());
    return names;
}

AltitudeBand read_altitude(const TomlValue& member) {
    const std::span<const TomlValue> heights = member.items();
    if (heights.size() != 2) member.expected("[min, max]");
    const AltitudeBand band{heights[0].not_negative(), heights[1].not_negative()};
    if (band.min > band.max) member.refuse("'altitude' must have the lower height first");
    return band;
}

}  // namespace

Filter read_filter(const TomlValue& table) {
    Filter filter{table.at("name").name()};
    const std::span<const TravellerSetting> of_traveller = traveller_settings();
    if (const TomlValue* band = table.find("altitude")) filter.altitude = read_altitude(*band);
    if (const TomlValue* costs = table.find("medium_costs")) filter.medium_costs = read_medium_costs(*costs);
    for (const TomlValue& member : table.members) {
        if (member.key == "name" || member.key == "altitude" || member.key == "medium_costs") continue;
        const auto of_names = std::ranges::find(of_traveller, member.key, &TravellerSetting::name);
        if (of_names != of_traveller.end()) {
            filter.names.push_back({&*of_names, read_setting_names(member, *of_names)});
            continue;
        }
        const PathSetting* setting = find_path_setting(member.key);
        if (setting == nullptr) refuse_unknown_setting(member);
        filter.values.push_back({setting, read_setting_value(member, *setting)});
    }
    return filter;
}

}  // namespace nav::detail
