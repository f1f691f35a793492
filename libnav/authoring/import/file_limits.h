#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "nav/geometry.h"

// What one level file may hold. docs/formats.md lists these.

namespace nav::detail {

constexpr double max_coordinate = 1e12;
constexpr std::uint64_t max_stored_triangles = 100'000'000;
constexpr std::uint64_t max_stored_vertices = 3 * max_stored_triangles;
constexpr std::uint64_t max_placed_triangles = 10'000'000'000;
constexpr std::uint64_t max_instances = 20'000'000;
constexpr std::uint64_t max_polygon_corners = 1'000'000;
constexpr std::uint64_t max_decompressed_bytes = std::uint64_t{1} << 31;
constexpr int max_json_depth = 200;
constexpr int max_node_depth = 10'000;
/// The most voxels that a map may list, or that the grid of a `rev_voxel` map may have.
constexpr std::uint64_t max_map_voxels = 250'000'000;

/// The memory that a level of `size` bytes may ask for.
constexpr std::uint64_t max_unpacked_bytes(std::uint64_t size) {
    return (std::uint64_t{128} << 20) + 4096 * size;
}

/// Triangles and instances each take room in a file, so their product can grow with the square of its size.
constexpr std::uint64_t max_placed_triangles_of(std::uint64_t size) {
    const std::uint64_t quarter = std::min<std::uint64_t>(size / 4, 1'000'000);
    return std::min(5'000'000 + quarter * quarter, max_placed_triangles);
}

/// A point with a NaN is not within the limit.
inline bool within_coordinate_limit(const Vec3& p) {
    return std::abs(p.x) <= max_coordinate && std::abs(p.y) <= max_coordinate && std::abs(p.z) <= max_coordinate;
}

}  // namespace nav::detail
