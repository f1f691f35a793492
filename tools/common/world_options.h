#pragma once

#include <string>
#include <vector>

#include "common/options.h"
#include "nav/query.h"
#include "nav/world.h"

// The options that several programs share, each group beside the function that reads it.

namespace nav::tools {

/// `DIR`, `--agent`, `--sublevels` and `--no-collision`.
Options world_options(std::string agent_help = "The agent to use, when the world has several");
/// Throws `Failure`.
World open_world(const Arguments& arguments);
/// As if `--agent` had named `agent`.
World open_world(const Arguments& arguments, std::string agent);

/// The values of `--algorithm`. The first is the default.
std::vector<std::string> algorithm_names();

/// What tunes a path search, whichever the algorithm.
Options search_options();
PathOptions read_search_options(const Arguments& arguments);

}  // namespace nav::tools
