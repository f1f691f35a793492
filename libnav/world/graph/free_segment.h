#pragma once

#include <vector>

#include "geometry/distance.h"
#include "world/graph/cell_map.h"

// A slow, tolerant test of segments for verification. It shares no code with the ray walk, so that it can check it.

namespace nav::detail {

/// Verification allows this many voxel sizes for rounding.
constexpr double verify_tolerance = 1e-4;

/// The parts of a segment, in lattice units, that are within `verify_tolerance` of free voxels, in no order.
std::vector<Stretch> free_stretches(const CellMap& cells, const Vec3& from, const Vec3& to);

/// Whether all of a segment, in lattice units, is within `verify_tolerance` of free voxels.
bool keeps_to_free_voxels(const CellMap& cells, const Vec3& from, const Vec3& to);

}  // namespace nav::detail
