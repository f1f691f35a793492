#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/arguments/options.h"
#include "nav/contents.h"
#include "nav/named_options.h"
#include "nav/query.h"

// The options that several programs share. Each group of options is beside the function that reads it, and each such
// function throws `Failure` for a bad value.

namespace nav::tools {

/// Returns `DIR`, `--agent`, `--sublevels`, `--set` and `--no-collision`.
Options world_options(std::string agent_help = "The agent to use, when the world has several");

struct WorldSource {
    std::filesystem::path folder;
    OpenOptions options;
};

WorldSource read_world_options(const Arguments& arguments);
World open_world(const Arguments& arguments);

/// Returns the values of `--algorithm`. The first is the default.
std::vector<std::string> algorithm_names();
std::string algorithm_name(Algorithm algorithm);

/// Describes a path setting, which must exist. `name` is in snake case.
const PathOptionInfo& path_setting(std::string_view name);
/// Returns the flag of a path setting.
Option setting_option(std::string_view name);
/// Returns the value of that flag, if it was given.
std::optional<PathOptionValue> read_setting(const Arguments& arguments, std::string_view name);
/// Reads `setting_option("sight")`.
Sight read_sight(const Arguments& arguments);

/// Returns a flag for every path setting but the algorithm, and a `--no-` flag for each one that is a switch.
Options tuning_options();
/// Puts the tuning options that were given over `options`.
void apply_tuning_options(const Arguments& arguments, PathOptions& options);

/// Returns `--filter`, `--algorithm` and the tuning options.
Options search_options();
/// Returns the filter's settings, with the flags put over them.
PathOptions read_search_options(const Arguments& arguments, const Snapshot& world);

/// Returns `--filter`, `--snap` and the traveller's flags, which together decide what can be reached.
Options reach_options();
/// Returns the filter's settings, with those flags put over them.
PathOptions read_reach_options(const Arguments& arguments, const Snapshot& world);

/// Returns a warning when `options` gives the portal finder settings that only the octree finders use.
std::optional<std::string> ignored_settings_warning(const PathOptions& options);

}  // namespace nav::tools
