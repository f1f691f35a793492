#pragma once

#include <string>
#include <vector>

#include "common/world_options.h"

// The level itself in the viewer: its geometry, cells and markers. tools/pages/viewer/level/ reads what this writes.

namespace nav::tools {

/// `--bounds`, `--up` and `--handedness`.
Options level_view_options();

/// What the page shows.
struct ViewedWorld {
    /// One for each agent, all with the same sublevels.
    std::vector<Snapshot> agents;
    /// The sublevels that cannot be loaded together with these.
    std::vector<std::string> left_out;
};

/// Where `source` leaves the choice open, takes the first agent, and of variants the first. Throws `Failure`.
WorldSource with_view_defaults(WorldSource source);

/// Opens the agent of `source` and then, without `--agent`, the others. Throws `Failure`.
ViewedWorld open_viewed_world(WorldSource source, const Arguments& arguments);

struct LevelView {
    /// The members of the page's data.
    Json frame;
    Json level;
    /// What the page lacks, for people.
    std::vector<std::string> notes;
    /// The same for programs: null, or what was made coarser.
    Json coarsened;
};

/// Throws `Failure`.
LevelView view_level(const ViewedWorld& world, const Arguments& arguments);

}  // namespace nav::tools
