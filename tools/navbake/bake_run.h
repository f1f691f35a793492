#pragma once

#include "common/arguments/command_line.h"
#include "nav/bake_world.h"

namespace nav::tools {

/// Runs the bake, or the part of one, that the arguments ask for, and reports it. Throws `Failure`.
Exit run_bake(const Arguments& arguments, const BakeOptions& options);

}  // namespace nav::tools
