#pragma once

#include <span>

#include "nav/explain.h"
#include "world/graph/world_state.h"

// What blocks space. Points are in world units, and each function throws `Failure` on a damaged collision file.

namespace nav::detail {

/// Says why `voxels` are not free. The blockers' distances are from `point`.
Blockage find_blockage(const WorldState& world, std::span<const Voxel> voxels, const Vec3& point);

bool obstacle_blocks(const WorldState& world, const Voxel& voxel);

PointReport examine_point(const WorldState& world, const Vec3& point);

}  // namespace nav::detail
