#pragma once

#include <string>
#include <vector>

#include "common/world/world_options.h"

namespace nav::tools {

/// A path that the command line or its batch file asked for.
struct RequestedPath {
    /// The finder's name, which follows "line N: " for a path of a batch. No two of an agent share it.
    std::string name;
    /// The world as it was when the path was found.
    Snapshot world;
    Vec3 from;
    Vec3 to;
    PathOptions options;
    bool from_batch = false;
    /// Set for an abstract path, whose points are waypoints that need not see each other.
    bool abstract = false;
    /// The result has no points when no path was found.
    Path path;
};

/// `--from`, `--to`, `--batch`, `--algorithm A,B`, `--filter` and the settings of `navquery path`.
Options path_request_options();

/// Finds the paths that those options ask for, if any, and prints warnings. The command must have `entities_option()`
/// too. It opens a world of its own, which a batch may change. Throws `Failure`; "no path" is a status.
/// Given `agents`, it finds the paths for each of them in turn, in place of the agent of `source`.
std::vector<RequestedPath> find_requested_paths(const Arguments& arguments, WorldSource source,
                                                std::vector<std::string> agents = {});

}  // namespace nav::tools
