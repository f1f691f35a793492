#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/shape_copies.h"
#include "raster/triangle_set.h"

namespace nav::detail {

/// Which items fall in which tiles.
struct TileBins {
    std::vector<std::uint64_t> codes;  ///< The tiles' Morton codes, sorted.
    std::vector<std::size_t> first;    ///< Each tile's first entry in `items`, then the total.
    std::vector<std::uint32_t> items;

    [[nodiscard]] std::span<const std::uint32_t> in(std::size_t tile) const {
        return {items.data() + first[tile], items.data() + first[tile + 1]};
    }
};

/// Lists each triangle in the tiles where it may block a voxel of `coverage`. The time depends on the tiles that a
/// triangle touches, not on its bounding box. Copies are listed whole, with numbers that follow those of the triangles.
/// Each tile's items are sorted. All the tiles along `stacked_axis` count as the one at 0 on that axis.
TileBins bin_triangles(const TriangleSet& set, std::span<const VoxelBox> coverage, const ShapeCopies& copied = {},
                       std::optional<int> stacked_axis = {});

/// Lists each voxel that is in `coverage` in its tile. A tile in which `solid` overlaps `coverage` is listed even if it
/// has none.
TileBins bin_voxels(std::span<const Voxel> voxels, const VoxelBox& solid, std::span<const VoxelBox> coverage);

}  // namespace nav::detail
