#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/lazy.h"
#include "voxel/face.h"
#include "voxel/routes.h"
#include "voxel/tile_octree.h"

namespace nav::detail {

/// The boxes that fill what a tile's core boxes leave free. Most are steps of the staircase along an oblique surface.
struct Slivers {
    std::vector<TileBox> boxes;
    /// For each sliver, the number in the tile of a neighbour that is one step nearer to the core.
    NarrowNumbers parents;
};

/// A cube of 64 voxels a side that holds geometry, ready to search. Its coordinates count from its own corner.
///
/// Its free space is cut into disjoint boxes. The core boxes come first. They are all that a route across the tile
/// needs, and only they are stored. The slivers follow, and are made from the octree when something first asks for one.
/// What is made on first use depends on nothing but the stored members, so any thread may ask at any time.
struct Tile {
    /// The box around the voxels that belong to a volume. Nothing outside it is free, whatever the octree says.
    TileBox extent;
    TileOctree octree;
    /// The core boxes, sorted by region and within a region roughly from large to small.
    std::vector<TileBox> core;
    /// Each region's first core box, then the number of them. A region is one connected piece of the tile, in one area.
    std::vector<std::uint32_t> first_box;
    /// For each core box, the core boxes of its own region with which it shares a face. These join the whole region.
    Portals core_portals;

    Lazy<Slivers> made_slivers;
    Lazy<Portals> made_portals;
    Lazy<TileRoutes> made_routes;

    [[nodiscard]] std::uint32_t core_count() const { return static_cast<std::uint32_t>(core.size()); }
    [[nodiscard]] std::uint32_t region_count() const { return static_cast<std::uint32_t>(first_box.size()) - 1; }
    [[nodiscard]] std::optional<std::uint32_t> core_box_at(const Voxel& voxel) const;
    [[nodiscard]] FaceBits free_on_face(int face) const;

    // These make the slivers, unless they are asked about a core box.
    [[nodiscard]] const Slivers& slivers() const;
    [[nodiscard]] std::uint32_t box_count() const {
        return core_count() + static_cast<std::uint32_t>(slivers().boxes.size());
    }
    [[nodiscard]] const TileBox& box(std::uint32_t number) const {
        return number < core_count() ? core[number] : slivers().boxes[number - core_count()];
    }
    [[nodiscard]] std::optional<std::uint32_t> box_at(const Voxel& voxel) const;
    [[nodiscard]] std::uint32_t parent_of(std::uint32_t sliver) const {
        return slivers().parents[sliver - core_count()];
    }
    /// Returns the core box to which a sliver's parents lead. A core box is its own anchor.
    [[nodiscard]] std::uint32_t anchor_of(std::uint32_t number) const {
        while (number >= core_count()) number = parent_of(number);
        return number;
    }
    [[nodiscard]] std::uint32_t region_of(std::uint32_t number) const {
        return static_cast<std::uint32_t>(std::ranges::upper_bound(first_box, anchor_of(number)) - first_box.begin()) -
               1;
    }

    /// For each box, sliver or not, the boxes of its own region with which it shares a face.
    [[nodiscard]] const Portals& all_portals() const;
    /// A baked tile has these from its file.
    [[nodiscard]] const TileRoutes& routes() const;
};

/// Finds the portals and regions of a tile that has its core boxes, and sorts those by region. If `groups` gives a
/// number for each box, only boxes with the same number are joined, and no sliver may touch boxes of two numbers.
void connect_core(Tile& tile, std::span<const std::uint32_t> groups = {});
/// The same, where the portals are known. Returns each box's new number.
std::vector<std::uint32_t> connect_core(Tile& tile, const Adjacency& adjacency);

}  // namespace nav::detail
