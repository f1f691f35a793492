#include "common/world/world_options.h"

#include <algorithm>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/format.h"

namespace nav::tools {
namespace {

using SettingKind = PathOptionInfo::Kind;
using SettingNames = std::vector<std::string>;

const std::vector<PathOptionInfo>& all_settings() {
    static const std::vector<PathOptionInfo> settings = list_path_options();
    return settings;
}

SettingNames tuning_settings() {
    SettingNames names;
    for (const PathOptionInfo& setting : all_settings()) {
        if (setting.name != "algorithm") names.push_back(setting.name);
    }
    return names;
}

SettingNames reach_settings() {
    return {"snap", "medium", "mediums", "abilities", "exclude_areas", "medium_costs"};
}

std::string flag_name(std::string_view setting) {
    std::string name(setting);
    std::ranges::replace(name, '_', '-');
    return name;
}

Options setting_options(const SettingNames& names) {
    Options options;
    for (const std::string& name : names) {
        options.push_back(setting_option(name));
        if (path_setting(name).kind != SettingKind::flag) continue;
        options.push_back({.name = "no-" + flag_name(name), .help = "Switch that off"});
    }
    return options;
}

/// Puts over `options` the flags of `setting_options(names)` that were given.
PathOptions apply_settings(const Arguments& arguments, const SettingNames& names, PathOptions options) {
    PathOptionValues values;
    for (const std::string& name : names) {
        if (auto value = read_setting(arguments, name)) values[name] = *std::move(value);
        const std::string flag = flag_name(name);
        if (path_setting(name).kind != SettingKind::flag || !arguments.flag("no-" + flag)) continue;
        if (arguments.flag(flag)) fail("give --{0} or --no-{0}, not both", flag);
        values[name] = false;
    }
    return unwrap(apply_path_options(std::move(options), values));
}

AltitudeBand read_band(const Arguments& arguments, const std::string& flag) {
    const auto& heights = arguments.get<std::vector<double>>(flag);
    if (heights.size() != 2) fail("the option {} takes two heights, the least and the greatest", flag);
    return {heights[0], heights[1]};
}

MediumCosts read_costs(const Arguments& arguments, const std::string& flag) {
    MediumCosts costs;
    for (const Json::Member& member : *arguments.get<Json>(flag).object())
        costs.push_back({member.key, member.value.number().value_or(1)});
    return costs;
}

Option manifest_filter_option() {
    return {
        .name = "filter", .type = Type::text, .help = "Take the settings of this filter of the manifest; flags win"};
}

PathOptions read_manifest_filter(const Arguments& arguments, const Snapshot& world) {
    const auto filter = arguments.find<std::string>("filter");
    return filter ? unwrap(world.filter(*filter)) : PathOptions();
}

}  // namespace

Options world_options(std::string agent_help) {
    return {
        {.name = "world",
         .type = Type::text,
         .value_name = "DIR",
         .help = "The folder that navbake wrote",
         .required = true,
         .positional = true},
        {.name = "agent", .type = Type::text, .help = std::move(agent_help)},
        {.name = "sublevels", .type = Type::names, .help = "Load only these sublevels"},
        {.name = "set", .type = Type::text, .help = "Load only this load set of the manifest"},
        {.name = "no-collision", .help = "Leave the collision files unread, like a game that ships without them"},
    };
}

WorldSource read_world_options(const Arguments& arguments) {
    if (arguments.has("sublevels") && arguments.has("set")) fail("give --sublevels or --set, not both");
    return {arguments.get_path("world"),
            {.agent = arguments.find<std::string>("agent").value_or(""),
             .sublevels = arguments.find<std::vector<std::string>>("sublevels"),
             .load_set = arguments.find<std::string>("set").value_or(""),
             .collision = !arguments.flag("no-collision")}};
}

World open_world(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    return unwrap(World::open(source.folder, source.options));
}

std::vector<std::string> algorithm_names() {
    return path_setting("algorithm").choices;
}

std::string algorithm_name(Algorithm algorithm) {
    return algorithm_names().at(static_cast<std::size_t>(algorithm));
}

const PathOptionInfo& path_setting(std::string_view name) {
    return all_settings().at(std::ranges::find(all_settings(), name, &PathOptionInfo::name) - all_settings().begin());
}

Option setting_option(std::string_view name) {
    const PathOptionInfo& setting = path_setting(name);
    Option option{.name = flag_name(name),
                  .help = setting.help,
                  .range = {.min = 0, .max = setting.largest},
                  .choices = setting.choices};
    switch (setting.kind) {
        case SettingKind::flag:
            if (std::get<bool>(setting.default_value.value())) option.help += " (the default)";
            break;
        case SettingKind::number:
            option.type = Type::number;
            if (name == "snap" || name == "prefer_clearance") option.value_name = "DISTANCE";
            break;
        case SettingKind::integer:
            option.type = Type::integer;
            if (name == "smooth") option.help += ". 0 and 1 change nothing";
            break;
        case SettingKind::choice:
            option.help += fmt::format(". One of {}; default: {}", join(option.choices),
                                       std::get<std::string>(setting.default_value.value()));
            [[fallthrough]];
        case SettingKind::name:
            option.type = Type::text;
            break;
        case SettingKind::names:
            option.type = Type::names;
            break;
        case SettingKind::band:
            option.type = Type::numbers;
            option.value_name = "MIN,MAX";
            break;
        case SettingKind::costs:
            option.type = Type::named_numbers;
            option.range.min = 1;
            break;
    }
    return option;
}

std::optional<PathOptionValue> read_setting(const Arguments& arguments, std::string_view name) {
    const std::string flag = flag_name(name);
    if (!arguments.has(flag)) return std::nullopt;
    switch (path_setting(name).kind) {
        case SettingKind::flag:
            return arguments.flag(flag);
        case SettingKind::number:
            return arguments.get<double>(flag);
        case SettingKind::integer:
            // As doubles, the largest integers round up to 2^64, which is out of range.
            return std::min(static_cast<double>(arguments.get<std::uint64_t>(flag)), 0x1p63);
        case SettingKind::names:
            return arguments.get<std::vector<std::string>>(flag);
        case SettingKind::band:
            return read_band(arguments, flag);
        case SettingKind::costs:
            return read_costs(arguments, flag);
        case SettingKind::choice:
        case SettingKind::name:
            break;
    }
    return arguments.get<std::string>(flag);
}

Sight read_sight(const Arguments& arguments) {
    return apply_settings(arguments, {"sight"}, {}).sight;
}

Options tuning_options() {
    return setting_options(tuning_settings());
}

void apply_tuning_options(const Arguments& arguments, PathOptions& options) {
    options = apply_settings(arguments, tuning_settings(), options);
}

Options search_options() {
    return Options{manifest_filter_option(), setting_option("algorithm")} + tuning_options();
}

PathOptions read_search_options(const Arguments& arguments, const Snapshot& world) {
    PathOptions options = apply_settings(arguments, {"algorithm"}, read_manifest_filter(arguments, world));
    apply_tuning_options(arguments, options);
    return options;
}

Options reach_options() {
    return Options{manifest_filter_option()} + setting_options(reach_settings());
}

PathOptions read_reach_options(const Arguments& arguments, const Snapshot& world) {
    return apply_settings(arguments, reach_settings(), read_manifest_filter(arguments, world));
}

std::optional<std::string> ignored_settings_warning(const PathOptions& options) {
    if (options.algorithm != Algorithm::portal) return std::nullopt;
    std::vector<std::string> flags;
    if (options.cost != PathOptions().cost) flags.emplace_back("--cost");
    if (options.heuristic != PathOptions().heuristic) flags.emplace_back("--heuristic");
    if (options.size_compensation) flags.emplace_back("--size-compensation");
    if (flags.empty()) return std::nullopt;
    return fmt::format("the portal finder ignores {}, which only astar, theta and lazy-theta use", join(flags));
}

}  // namespace nav::tools
