#pragma once

#include "common/arguments/options.h"
#include "nav/bake_world.h"

namespace nav::tools {

/// Returns the flags that say how much of a bake to run, and what to tell a build system.
Options pipeline_options();

/// Throws `Failure` on an invalid value, and on flags that do not go together.
BakeOptions read_pipeline_options(const Arguments& arguments);

}  // namespace nav::tools
