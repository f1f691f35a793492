#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "voxel/tile_bits.h"

namespace nav::detail {

/// A `VoxelBox` within a tile, in six bytes.
struct TileBox {
    std::array<std::uint8_t, 3> lo{};
    std::array<std::uint8_t, 3> hi{};

    static TileBox from(const VoxelBox& box) {
        const auto narrow = [](const Voxel& v) {
            return std::array{static_cast<std::uint8_t>(v[0]), static_cast<std::uint8_t>(v[1]),
                              static_cast<std::uint8_t>(v[2])};
        };
        return {narrow(box.lo), narrow(box.hi)};
    }
    /// Returns the smallest box around both. Either may have zero thickness.
    [[nodiscard]] TileBox joined(TileBox other) const {
        for (int axis = 0; axis < 3; ++axis) {
            other.lo[axis] = std::min(lo[axis], other.lo[axis]);
            other.hi[axis] = std::max(hi[axis], other.hi[axis]);
        }
        return other;
    }
    [[nodiscard]] VoxelBox at(const Voxel& origin = {}) const {
        return {{origin[0] + lo[0], origin[1] + lo[1], origin[2] + lo[2]},
                {origin[0] + hi[0], origin[1] + hi[1], origin[2] + hi[2]}};
    }
};

/// Returns the axis along which a portal has zero thickness. A portal is the rectangle that two touching boxes share.
inline int flat_axis(const VoxelBox& portal) {
    return portal.lo[0] == portal.hi[0] ? 0 : (portal.lo[1] == portal.hi[1] ? 1 : 2);
}

/// Covers the set bits with few, large, disjoint boxes, and clears them. It takes the octree's cubes from large to
/// small, and grows each in all six directions in turn while it can.
std::vector<TileBox> merge_into_boxes(TileBits& free);

/// Appends to `rest` the boxes that are left when `hole` is cut out of `box`.
void subtract(VoxelBox box, const VoxelBox& hole, std::vector<VoxelBox>& rest);

/// Returns disjoint boxes that cover the same voxels as `boxes`, merging any two that form one box. Throws `Failure`
/// when the overlaps would make too many pieces.
std::vector<VoxelBox> disjoint_cover(const std::vector<VoxelBox>& boxes);

}  // namespace nav::detail
