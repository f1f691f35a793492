#pragma once

#include <string>
#include <vector>

#include "common/world/world_options.h"

// The level itself in the viewer: its geometry, cells and markers. tools/pages/viewer/level/ reads what this writes.

namespace nav::tools {

/// `--bounds`, `--up` and `--handedness`.
Options level_view_options();

/// What the page shows.
struct ViewedWorld {
    /// A snapshot for each agent, all with the same sublevels.
    std::vector<Snapshot> agents;
    /// The sublevels that cannot be loaded together with these.
    std::vector<std::string> left_out;
};

/// Chooses the first agent and the first of each set of variants, unless `source` has chosen. Throws `Failure`.
WorldSource with_view_defaults(WorldSource source);

/// Opens the agent of `source` and then, without `--agent`, the others. Throws `Failure`.
ViewedWorld open_viewed_world(WorldSource source, const Arguments& arguments);

struct LevelView {
    /// `frame` and `level` are the page's data of the same names.
    Json frame;
    Json level;
    /// Sentences that tell the user what the page lacks.
    std::vector<std::string> notes;
    /// The `coarsened` field of `--json`: what was made coarser, or null.
    Json coarsened;
};

/// Throws `Failure`.
LevelView view_level(const ViewedWorld& world, const Arguments& arguments);

}  // namespace nav::tools
