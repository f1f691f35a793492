#pragma once

#include "authoring/bake/world_baker.h"
#include "common/options.h"

namespace nav::tools {

/// The flags that say how much of a bake to run, and what to tell a build system.
Options pipeline_options();

/// Throws `Failure`, also on flags that do not go together.
detail::WorldBakeOptions read_pipeline_options(const Arguments& arguments);

}  // namespace nav::tools
