#include "nav/named_options.h"

#include "base/failure.h"
#include "base/message.h"
#include "query/graph/forced_filter.h"

namespace nav::detail {
namespace {

using NameList = std::vector<std::string>;

PathOptionValue published_value(const PathSetting& setting, double value) {
    if (setting.kind == PathSetting::Kind::flag) return value != 0;
    if (setting.kind != PathSetting::Kind::choice) return value;
    return std::string(setting.choices[static_cast<std::size_t>(value)]);
}

PathOptionValue published_value(const TravellerSetting& setting, const NameList& names) {
    if (!setting.single) return names;
    return names.empty() ? std::string() : names.front();
}

template <class Type>
const Type& option_value(const std::string& name, const PathOptionValue& value) {
    if (!std::holds_alternative<Type>(value)) fail_argument("the option {} has a value of the wrong type", name);
    return std::get<Type>(value);
}

/// Converts a value to the number that `PathSetting::set` takes.
double stored_value(const PathSetting& setting, const std::string& name, const PathOptionValue& value) {
    if (setting.kind == PathSetting::Kind::flag) return option_value<bool>(name, value) ? 1 : 0;
    if (setting.kind == PathSetting::Kind::choice) {
        const auto& word = option_value<std::string>(name, value);
        const auto chosen = std::ranges::find(setting.choices, word);
        if (chosen != setting.choices.end()) return static_cast<double>(chosen - setting.choices.begin());
        fail_argument("the option {} cannot be {}{}", name, excerpt(word), did_you_mean(word, setting.choices));
    }
    const double number = option_value<double>(name, value);
    if (setting.allows(number)) return number;
    fail_argument("the option {} must be a {}number from 0 to {:g}, not {}", name,
                  setting.kind == PathSetting::Kind::integer ? "whole " : "", setting.largest, number);
}

void set_named_option(PathOptions& options, const std::string& name, const PathOptionValue& value) {
    if (name == "altitude") return validate(options.altitude.emplace(option_value<AltitudeBand>(name, value)));
    if (name == "medium_costs") {
        options.traveller.medium_costs = option_value<MediumCosts>(name, value);
        return validate(options.traveller.medium_costs);
    }
    if (const PathSetting* setting = find_path_setting(name)) {
        return setting->set(options, stored_value(*setting, name, value));
    }
    const auto setting = std::ranges::find(traveller_settings(), name, &TravellerSetting::name);
    if (setting == traveller_settings().end()) fail(ErrorCode::unknown_name, "there is no option {}", excerpt(name));
    setting->set(options.traveller, setting->single ? NameList{option_value<std::string>(name, value)}
                                                    : option_value<NameList>(name, value));
}

}  // namespace
}  // namespace nav::detail

namespace nav {

std::vector<PathOptionInfo> list_path_options() {
    using Kind = PathOptionInfo::Kind;
    std::vector<PathOptionInfo> all;
    for (const detail::PathSetting& setting : detail::path_settings()) {
        all.push_back({.name = std::string(setting.name),
                       .kind = setting.kind,
                       .help = std::string(setting.help),
                       .largest = setting.largest,
                       .choices = {setting.choices.begin(), setting.choices.end()}});
        if (all.back().kind == Kind::number) continue;
        all.back().default_value = detail::published_value(setting, setting.get({}));
    }
    all.push_back({.name = "altitude", .kind = Kind::band, .help = "Prefer this band of heights above the ground"});
    for (const detail::TravellerSetting& setting : detail::traveller_settings()) {
        all.push_back({.name = std::string(setting.name),
                       .kind = setting.single ? Kind::name : Kind::names,
                       .help = std::string(setting.help),
                       .default_value = detail::published_value(setting, {})});
    }
    all.push_back({.name = "medium_costs",
                   .kind = Kind::costs,
                   .help = "Multiply the cost of moving in each of these mediums, by 1 or more",
                   .largest = detail::largest_medium_cost,
                   .default_value = MediumCosts()});
    return all;
}

Result<PathOptions> apply_path_options(PathOptions options, const PathOptionValues& values) {
    return detail::guarded([&] {
        for (const auto& [name, value] : values) detail::set_named_option(options, name, value);
        return std::move(options);
    });
}

std::optional<PathFilter> filter_at(const Snapshot& world, const Vec3& start) {
    const detail::Filter* forced = detail::filter_forced_at(detail::Access::state(world), start);
    if (forced == nullptr) return std::nullopt;
    PathFilter filter{forced->name};
    for (const auto& [setting, value] : forced->values) {
        filter.values[std::string(setting->name)] = detail::published_value(*setting, value);
    }
    for (const auto& [setting, names] : forced->names) {
        filter.values[std::string(setting->name)] = detail::published_value(*setting, names);
    }
    if (forced->altitude) filter.values["altitude"] = *forced->altitude;
    if (forced->medium_costs) filter.values["medium_costs"] = *forced->medium_costs;
    return filter;
}

}  // namespace nav
