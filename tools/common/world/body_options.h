#pragma once

#include "common/arguments/options.h"
#include "nav/trajectory.h"

namespace nav::tools {

/// Returns the flags of a body's limits and of its start, and `--sample`.
Options body_options();

/// Returns nothing when none of those flags is given. The path's options are left at their defaults. Throws `Failure`.
std::optional<TrajectoryOptions> read_body_options(const Arguments& arguments);

}  // namespace nav::tools
