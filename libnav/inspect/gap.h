#pragma once

#include "inspect/blockage.h"
#include "query/graph/ends.h"

namespace nav::detail {

/// Where two components come closest.
struct Gap {
    /// The centres of a free voxel of each, in world units.
    Vec3 from;
    Vec3 to;
    /// What lies between them. Distances are from the middle.
    Blockage blockage;
};

/// Between all that free space and links join to the one place, whatever its area, and the same for the other; nothing
/// when that is the same. Of equally narrow gaps, it gives one that is near the places.
std::optional<Gap> find_gap(const WorldState& world, const Place& start, const Place& goal);

}  // namespace nav::detail
