#pragma once

#include <optional>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// Returns how far along the segment, from 0 to 1, it first enters a voxel that is not free; or nothing when it is
/// clear. Points are in lattice units. The walk goes from one free octree node to the next, always through a face, so
/// rounding never lets it pass between voxels that meet at an edge, and it always ends in the voxel of `to`.
std::optional<double> first_obstruction(const CellMap& cells, const Vec3& from, const Vec3& to);

}  // namespace nav::detail
