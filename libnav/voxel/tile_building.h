#pragma once

#include "voxel/tile.h"

namespace nav::detail {

/// The part of a tile that volumes cover.
class TileCoverage {
public:
    /// `volumes` are in lattice coordinates, and need not touch the tile at `origin`.
    TileCoverage(std::span<const VoxelBox> volumes, const Voxel& origin);

    [[nodiscard]] const VoxelBox& extent() const { return extent_; }
    /// Whether one volume covers all the extent.
    [[nodiscard]] bool is_box() const { return std::find(pieces_.begin(), pieces_.end(), extent_) != pieces_.end(); }
    /// Clears the bits that no volume covers.
    void restrict(TileBits& bits) const;
    void set(TileBits& bits) const;

private:
    std::vector<VoxelBox> pieces_;
    VoxelBox extent_;
};

/// Builds a tile's octree, core boxes, portals and regions. `bits` are the blocked voxels, none of which may be outside
/// the coverage. They are all clear afterwards.
Tile build_tile(TileBits& bits, const TileCoverage& coverage);

/// Does what `build_tile` does, several times faster, for a tile that differs from `earlier` only in that more is
/// blocked within `changed`. Where a local choice of core gives the wrong regions, it builds the tile from scratch.
Tile carve_tile(const Tile& earlier, std::span<const VoxelBox> changed, TileBits& bits, const TileCoverage& coverage);

/// Returns the tile with regions that end at the borders of `parts`, which are disjoint and within its extent. Each has
/// a number in `groups`, other than 0, and those with one number may share a region. All boxes in or beside a part are
/// core.
Tile divide_tile(const Tile& whole, std::span<const VoxelBox> parts, std::span<const std::uint32_t> groups);

/// Returns the tile with the slivers that hold these free voxels made core, along with their parents.
Tile with_core_at(const Tile& tile, std::span<const Voxel> voxels);

}  // namespace nav::detail
