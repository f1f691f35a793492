#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/options.h"
#include "format/index.h"
#include "nav/query.h"
#include "nav/world.h"

// The options that several programs share, each group beside the function that reads it.

namespace nav::tools {

/// `DIR`, `--agent`, `--sublevels`, `--set` and `--no-collision`.
Options world_options(std::string agent_help = "The agent to use, when the world has several");

struct WorldSource {
    std::filesystem::path folder;
    OpenOptions options;
};

// Each of these throws `Failure`.
WorldSource read_world_options(const Arguments& arguments);
World open_world(const Arguments& arguments);
/// The sublevels that `options` chooses, or nothing when it leaves them all.
std::optional<std::vector<std::string>> selected_sublevels(const detail::Index& index, const OpenOptions& options);

/// The values of `--algorithm`. The first is the default.
std::vector<std::string> algorithm_names();
std::string algorithm_name(Algorithm algorithm);

/// The flag of a path setting.
Option setting_option(const detail::PathSetting& setting);

/// `--snap`.
Option snap_option();

/// `--medium`, `--mediums`, `--abilities` and `--exclude-areas`.
Options traveller_options();
/// `traveller`, with those that were given put over it.
Traveller read_traveller(const Arguments& arguments, Traveller traveller = {});
/// A warning for each name that means nothing in this world.
std::vector<std::string> unknown_name_warnings(const Traveller& traveller, const Snapshot& world);

/// A flag for every path setting but the algorithm, a `--no-` flag for each switch, and the traveller's options.
Options tuning_options();
/// Puts those that were given over `options`. Throws `Failure`.
void apply_tuning_options(const Arguments& arguments, PathOptions& options);

/// `--filter`, `--algorithm` and the tuning options.
Options search_options();
/// The filter's settings, with the flags put over them. Throws `Failure`.
PathOptions read_search_options(const Arguments& arguments, const Snapshot& world);

/// `--filter`, `--snap` and the traveller's options: all that decides what can be reached.
Options reach_options();
/// The filter's settings, with those flags put over them. Throws `Failure`.
PathOptions read_reach_options(const Arguments& arguments, const Snapshot& world);

/// A warning when `options` gives the portal finder settings that only the octree finders use.
std::optional<std::string> ignored_settings_warning(const PathOptions& options);

/// The value of `setting_option(setting)`, if it was given, as `PathSetting::set` takes it.
std::optional<double> read_setting(const Arguments& arguments, const detail::PathSetting& setting);

}  // namespace nav::tools
