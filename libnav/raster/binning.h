#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/shape_copies.h"
#include "raster/triangle_set.h"

namespace nav::detail {

/// Which items fall in which tiles.
struct TileBins {
    std::vector<std::uint64_t> codes;  ///< Ascending.
    std::vector<std::size_t> first;    ///< Each tile's first entry in `items`, then their number.
    std::vector<std::uint32_t> items;

    [[nodiscard]] std::span<const std::uint32_t> in(std::size_t tile) const {
        return {items.data() + first[tile], items.data() + first[tile + 1]};
    }
};

/// Lists each triangle in the tiles where it may block a voxel of `coverage`. The work follows the tiles that a
/// triangle touches, not those of its bounding box. Copies are listed whole, numbered on from the triangles, and each
/// tile's items ascend.
TileBins bin_triangles(const TriangleSet& set, std::span<const VoxelBox> coverage, const ShapeCopies& copied = {});

/// Lists each voxel that is in `coverage` in its tile.
TileBins bin_voxels(std::span<const Voxel> voxels, std::span<const VoxelBox> coverage);

}  // namespace nav::detail
