#pragma once

#include <string>
#include <vector>

#include "chunk/index.h"
#include "common/options.h"
#include "nav/query.h"
#include "nav/world.h"

// The options that several programs share, each group beside the function that reads it.

namespace nav::tools {

/// `DIR`, `--agent`, `--sublevels`, `--set` and `--no-collision`.
Options world_options(std::string agent_help = "The agent to use, when the world has several");

struct WorldSource {
    std::string folder;
    OpenOptions options;
};

// Each of these throws `Failure`.
WorldSource read_world_options(const Arguments& arguments);
World open_world(const Arguments& arguments);
/// The sublevels that `options` chooses, or nothing when it leaves them all.
std::optional<std::vector<std::string>> selected_sublevels(const detail::Index& index, const OpenOptions& options);

/// The values of `--algorithm`. The first is the default.
std::vector<std::string> algorithm_names();

/// `--snap`.
Option snap_option();

/// What tunes a path search, whichever the algorithm.
Options search_options();
PathOptions read_search_options(const Arguments& arguments);

}  // namespace nav::tools
