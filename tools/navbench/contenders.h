#pragma once

#include <string>
#include <vector>

#include "common/arguments/options.h"
#include "nav/world.h"

namespace nav::tools {

/// A set of path options, to be measured beside others.
struct Contender {
    /// The name gives the finder, and then any filter and settings of `--run`, as in "portal hierarchy=never".
    std::string name;
    PathOptions options;
};

/// Returns `--algorithm`, `--filter`, `--run` and the tuning options.
Options contender_options();

/// Returns every combination of the runs, filters and finders that were given. Throws `Failure`.
std::vector<Contender> read_contenders(const Arguments& arguments, const Snapshot& world);

}  // namespace nav::tools
