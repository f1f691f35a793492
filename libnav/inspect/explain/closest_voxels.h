#pragma once

#include <vector>

#include "geometry/lattice.h"

namespace nav::detail {

/// Returns a voxel of each side, where the sides come closest. Of equally close pairs, it is one near the two points,
/// which are in lattice units. Neither side may be empty.
std::array<Voxel, 2> closest_voxels(std::vector<VoxelBox> start_side, std::vector<VoxelBox> goal_side,
                                    const Vec3& start, const Vec3& goal);

}  // namespace nav::detail
