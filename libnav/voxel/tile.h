#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "voxel/boxes.h"
#include "voxel/routes.h"
#include "voxel/tile_octree.h"

namespace nav::detail {

/// A cube of 64 voxels a side that holds geometry, ready to search. Its coordinates count from its own corner.
struct Tile {
    /// The box around the voxels that belong to a volume. Nothing outside it is free, whatever the octree says.
    TileBox extent;
    TileOctree octree;
    /// The free space as disjoint boxes, sorted by region and within a region roughly from large to small.
    std::vector<TileBox> boxes;
    /// Each region's first box, then the number of boxes. A region is one connected piece of the tile, in one area.
    std::vector<std::uint32_t> first_box;
    /// Each box's first entry in `portals`, then the total.
    std::vector<std::uint32_t> first_portal;
    /// For each box, the boxes of its own region with which it shares a face.
    std::vector<std::uint32_t> portals;
    TileRoutes routes;

    [[nodiscard]] std::span<const std::uint32_t> neighbours(std::uint32_t box) const {
        return {portals.data() + first_portal[box], portals.data() + first_portal[box + 1]};
    }
    [[nodiscard]] std::uint32_t region_count() const { return static_cast<std::uint32_t>(first_box.size()) - 1; }
    [[nodiscard]] std::uint32_t region_of(std::uint32_t box) const {
        return static_cast<std::uint32_t>(std::ranges::upper_bound(first_box, box) - first_box.begin()) - 1;
    }
    [[nodiscard]] std::optional<std::uint32_t> box_at(const Voxel& voxel) const;
};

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

/// Builds a tile's octree, boxes, portals, regions and gates. `bits` are the blocked voxels, none of which may be
/// outside the coverage. They are all clear afterwards.
Tile build_tile(TileBits& bits, const TileCoverage& coverage);

/// Finds the portals and regions of a tile that has its boxes, and sorts the boxes by region. If `groups` gives a
/// number for each box, only boxes with the same number are joined.
void connect_boxes(Tile& tile, std::span<const std::uint32_t> groups = {});

}  // namespace nav::detail
