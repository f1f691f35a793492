#pragma once

#include "world/graph/world_state.h"

namespace nav::detail {

/// The free space around a point, in lattice units.
struct Leeway {
    /// The distance to the nearest blocked voxel, or the limit if that is less.
    double distance = 0;
    /// The unit vector that leads away from that voxel. It is zero at the limit, and on or in a blocked voxel.
    Vec3 away;
};

/// Finds the nearest blocked voxel within `limit`. Space outside the loaded volumes does not count as blocked.
Leeway leeway_at(const WorldState& world, const Vec3& point, double limit);

}  // namespace nav::detail
