#pragma once

#include <cmath>
#include <cstdint>

#include "nav/geometry.h"

// What one level file may hold. docs/levels.md lists these.

namespace nav::detail {

constexpr double max_coordinate = 1e12;
constexpr std::uint64_t max_stored_triangles = 100'000'000;
constexpr std::uint64_t max_stored_vertices = 3 * max_stored_triangles;
constexpr std::uint64_t max_placed_triangles = 10'000'000'000;
constexpr std::uint64_t max_instances = 20'000'000;
constexpr std::uint64_t max_polygon_corners = 1'000'000;
constexpr std::uint64_t max_decompressed_bytes = std::uint64_t{1} << 31;
constexpr int max_json_depth = 200;
/// Of a `rev_voxel` map, whose blocked voxels have to be listed.
constexpr std::uint64_t max_reversed_voxels = 250'000'000;

/// False for NaN.
inline bool within_coordinate_limit(const Vec3& p) {
    return std::abs(p.x) <= max_coordinate && std::abs(p.y) <= max_coordinate && std::abs(p.z) <= max_coordinate;
}

}  // namespace nav::detail
