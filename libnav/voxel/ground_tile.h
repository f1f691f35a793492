#pragma once

#include <optional>
#include <vector>

#include "voxel/tile_octree.h"

namespace nav::detail {

/// Neighbouring columns along x, whose ground is one plane. Heights count from the tile's corner.
struct GroundRun {
    static constexpr double height_unit = 1.0 / 128;
    static constexpr double slope_unit = 1.0 / 2048;

    std::uint8_t from = 0;
    std::uint8_t to = 0;
    /// The height in the middle of the first column, and what it gains for each voxel along the row and across it.
    std::int16_t height = 0;
    std::int16_t slope_along = 0;
    std::int16_t slope_across = 0;

    /// `x` counts from the tile's corner, and `across` from the middle of the row.
    [[nodiscard]] double height_at(double x, double across) const {
        return height * height_unit + (slope_along * (x - from - 0.5) + slope_across * across) * slope_unit;
    }
};

/// What a walker's tile knows of the ground, besides its free voxels. Rows follow the level axis that is not x.
struct GroundTile {
    /// Each row's first entry in `runs`, then the total. Storeys above each other have runs of their own.
    std::array<std::uint32_t, tile_size + 1> first_run{};
    std::vector<GroundRun> runs;
    /// The ground's voxels, as the set bits. It is absent where they are just the tile's free voxels.
    std::optional<TileOctree> voxels;
};

}  // namespace nav::detail
