#pragma once

#include <string>
#include <vector>

#include "common/world_options.h"

namespace nav::tools {

/// A path that the command line or its batch file asked for.
struct RequestedPath {
    /// The finder, after "line N: " for a batch's. No two are alike.
    std::string name;
    /// As it was when the path was found.
    Snapshot world;
    Vec3 from;
    Vec3 to;
    PathOptions options;
    bool from_batch = false;
    /// The points are waypoints, and the lines between them are not clear.
    bool abstract = false;
    /// Without points when there is no path.
    Path path;
};

/// `--from`, `--to`, `--batch`, `--algorithm A,B`, `--filter` and the settings of `navquery path`.
Options path_request_options();

/// Finds the paths that those options ask for, if any, and prints warnings. The command must have `entities_option()`
/// too. It opens a world of its own, which a batch may change. Throws `Failure`; "no path" is a status.
std::vector<RequestedPath> find_requested_paths(const Arguments& arguments, const WorldSource& source);

}  // namespace nav::tools
