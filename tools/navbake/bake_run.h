#pragma once

#include "authoring/bake/world_baker.h"
#include "common/command_line.h"

namespace nav::tools {

/// Runs the bake, or the part of one, that the arguments ask for, and reports it. Throws `Failure`.
Exit run_bake(const Arguments& arguments, const detail::WorldBakeOptions& options);

}  // namespace nav::tools
