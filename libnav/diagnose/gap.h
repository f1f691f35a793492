#pragma once

#include "diagnose/blockage.h"
#include "search/ends.h"

namespace nav::detail {

/// Where two components come closest.
struct Gap {
    /// The centres of a free voxel of each, in world units.
    Vec3 from;
    Vec3 to;
    /// What lies between them. Distances are from the middle.
    Blockage blockage;
};

/// For places in different components. Of equally narrow gaps, it gives one that is near the places.
Gap find_gap(const WorldState& world, const Place& start, const Place& goal);

}  // namespace nav::detail
