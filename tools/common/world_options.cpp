#include "common/world_options.h"

#include <algorithm>

#include "common/failure.h"
#include "common/format.h"
#include "common/text.h"
#include "world/graph/world_state.h"

namespace nav::tools {
namespace {

using detail::PathSetting;

const PathSetting& algorithm_setting() {
    return *detail::find_path_setting("algorithm");
}

template <class Setting>
std::string flag_name(const Setting& setting) {
    std::string name(setting.name);
    std::ranges::replace(name, '_', '-');
    return name;
}

Option manifest_filter_option() {
    return {
        .name = "filter", .type = Type::text, .help = "Take the settings of this filter of the manifest; flags win"};
}

std::vector<std::string> abilities_in(const Annotations& annotations) {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (const Link& link : annotations.links) add(link.ability);
    for (const MediumRule& rule : annotations.rules) add(rule.ability);
    return names;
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

std::optional<std::vector<std::string>> selected_sublevels(const detail::Index& index, const OpenOptions& options) {
    if (!options.load_set.empty()) return detail::load_set_members(index, options.load_set);
    if (options.sublevels) {
        for (const std::string& name : *options.sublevels) detail::find_sublevel(index, name);
    }
    return options.sublevels;
}

std::vector<std::string> algorithm_names() {
    return setting_option(algorithm_setting()).choices;
}

std::string algorithm_name(Algorithm algorithm) {
    return std::string(algorithm_setting().choices[static_cast<std::size_t>(algorithm)]);
}

Option setting_option(const PathSetting& setting) {
    Option option{.name = flag_name(setting),
                  .help = std::string(setting.help),
                  .range = {.min = 0, .max = setting.largest},
                  .choices = {setting.choices.begin(), setting.choices.end()}};
    switch (setting.kind) {
        case PathSetting::Kind::flag:
            if (setting.get({}) != 0) option.help += " (the default)";
            break;
        case PathSetting::Kind::number:
            option.type = Type::number;
            if (setting.name == "snap") option.value_name = "DISTANCE";
            break;
        case PathSetting::Kind::integer:
            option.type = Type::integer;
            if (setting.name == "smooth") option.help += ". 0 and 1 change nothing";
            break;
        case PathSetting::Kind::choice:
            option.type = Type::text;
            option.help += fmt::format(". One of {}; default: {}", join(option.choices),
                                       option.choices[static_cast<std::size_t>(setting.get({}))]);
            break;
    }
    return option;
}

Option snap_option() {
    return setting_option(*detail::find_path_setting("snap"));
}

Options traveller_options() {
    Options options;
    for (const detail::TravellerSetting& setting : detail::traveller_settings()) {
        options.push_back({.name = flag_name(setting),
                           .type = setting.single ? Type::text : Type::names,
                           .help = std::string(setting.help)});
    }
    return options;
}

Traveller read_traveller(const Arguments& arguments, Traveller traveller) {
    for (const detail::TravellerSetting& setting : detail::traveller_settings()) {
        const std::string name = flag_name(setting);
        if (!arguments.has(name)) continue;
        setting.set(traveller, setting.single ? std::vector{arguments.get<std::string>(name)}
                                              : arguments.get<std::vector<std::string>>(name));
    }
    return traveller;
}

std::vector<std::string> unknown_name_warnings(const Traveller& traveller, const Snapshot& world) {
    const detail::WorldState& state = detail::Access::state(world);
    std::vector<std::string> warnings;
    const auto check = [&](std::string_view lack, const std::vector<std::string>& names,
                           const std::vector<std::string>& known) {
        for (const std::string& name : names) {
            if (name.empty() || std::ranges::count(known, name) > 0) continue;
            warnings.push_back(fmt::format("{} {}{}", lack, excerpt(name), known.empty() ? "" : hint(name, known)));
        }
    };
    check("the world has no medium", {traveller.medium}, state.areas->mediums());
    check("the world has no medium", traveller.mediums, state.areas->mediums());
    check("the world has no area", traveller.exclude_areas, state.areas->names());
    if (!traveller.abilities.empty()) {
        check("no transition needs the ability", traveller.abilities, abilities_in(state.index->annotations));
    }
    return warnings;
}

Options tuning_options() {
    Options options;
    for (const PathSetting& setting : detail::path_settings()) {
        if (&setting == &algorithm_setting()) continue;
        options.push_back(setting_option(setting));
        if (setting.kind != PathSetting::Kind::flag) continue;
        options.push_back({.name = "no-" + flag_name(setting), .help = "Switch that off"});
    }
    return options + traveller_options();
}

void apply_tuning_options(const Arguments& arguments, PathOptions& options) {
    for (const PathSetting& setting : detail::path_settings()) {
        if (&setting == &algorithm_setting()) continue;
        std::optional<double> value = read_setting(arguments, setting);
        if (setting.kind == PathSetting::Kind::flag && arguments.flag("no-" + flag_name(setting))) {
            if (value == 1) fail("give --{0} or --no-{0}, not both", flag_name(setting));
            value = 0;
        }
        if (value) setting.set(options, *value);
    }
    options.traveller = read_traveller(arguments, options.traveller);
}

Options reach_options() {
    return Options{manifest_filter_option(), snap_option()} + traveller_options();
}

PathOptions read_reach_options(const Arguments& arguments, const Snapshot& world) {
    PathOptions options;
    if (const auto filter = arguments.find<std::string>("filter")) options = unwrap(world.filter(*filter));
    if (const auto snap = arguments.find<double>("snap")) options.snap = snap;
    options.traveller = read_traveller(arguments, options.traveller);
    return options;
}

Options search_options() {
    return Options{manifest_filter_option(), setting_option(algorithm_setting())} + tuning_options();
}

PathOptions read_search_options(const Arguments& arguments, const Snapshot& world) {
    PathOptions options;
    if (const auto filter = arguments.find<std::string>("filter")) options = unwrap(world.filter(*filter));
    if (const auto algorithm = read_setting(arguments, algorithm_setting()))
        algorithm_setting().set(options, *algorithm);
    apply_tuning_options(arguments, options);
    return options;
}

std::optional<std::string> ignored_settings_warning(const PathOptions& options) {
    if (options.algorithm != Algorithm::portal) return std::nullopt;
    std::vector<std::string> flags;
    for (const std::string_view name : {"cost", "heuristic", "size_compensation"}) {
        const PathSetting& setting = *detail::find_path_setting(name);
        if (setting.get(options) != setting.get({})) flags.push_back("--" + flag_name(setting));
    }
    if (flags.empty()) return std::nullopt;
    return fmt::format("the portal finder ignores {}, which only astar, theta and lazy-theta use", join(flags));
}

std::optional<double> read_setting(const Arguments& arguments, const PathSetting& setting) {
    const std::string name = flag_name(setting);
    if (!arguments.has(name)) return std::nullopt;
    switch (setting.kind) {
        case PathSetting::Kind::flag:
            return arguments.flag(name) ? 1 : 0;
        case PathSetting::Kind::number:
            return arguments.get<double>(name);
        case PathSetting::Kind::integer:
            // The largest integers round up to 2^64, which is none.
            return std::min(static_cast<double>(arguments.get<std::uint64_t>(name)), 0x1p63);
        case PathSetting::Kind::choice:
            break;
    }
    const auto chosen = std::ranges::find(setting.choices, arguments.get<std::string>(name));
    return static_cast<double>(chosen - setting.choices.begin());
}

}  // namespace nav::tools
