#pragma once

#include <string>
#include <vector>

#include "common/options.h"
#include "nav/world.h"

namespace nav::tools {

/// One way to find paths, to be measured beside others.
struct Contender {
    /// The finder, then any filter and settings of `--run`: "portal hierarchy=never".
    std::string name;
    PathOptions options;
};

/// `--algorithm`, `--filter`, `--run` and the tuning options.
Options contender_options();

/// Every combination of the runs, filters and finders that were given. Throws `Failure`.
std::vector<Contender> read_contenders(const Arguments& arguments, const Snapshot& world);

}  // namespace nav::tools
