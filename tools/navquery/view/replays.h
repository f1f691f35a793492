#pragma once

#include "common/world/world_options.h"
#include "navquery/view/level.h"

namespace nav::tools {

/// `--scenario`, `--replay` and the options that request paths.
Options replay_options();

/// The paths, searches and simulation that the command line asks for, as tools/pages/viewer/replays.ts takes them.
/// A simulation puts its agent profile in `source`. Throws `Failure`.
Json replays_json(const Arguments& arguments, const LevelChoices& choices, WorldSource& source);

}  // namespace nav::tools
