#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "voxel/ground_tile.h"
#include "voxel/tile.h"

namespace nav::detail {

/// A cell's number in one snapshot. It depends on the order of loading, so no result may depend on it.
using Slot = std::uint32_t;
constexpr Slot no_slot = std::numeric_limits<Slot>::max();

/// A position in the world's `AreaMap`.
using AreaId = std::uint32_t;

struct BoxRef {
    Slot slot = no_slot;
    std::uint32_t box = 0;

    friend bool operator==(const BoxRef&, const BoxRef&) = default;
};

struct RegionId {
    Slot slot = no_slot;
    std::uint32_t region = 0;

    friend bool operator==(const RegionId&, const RegionId&) = default;
};

/// An edge of the region graph, from a region of the cell that holds it.
struct RegionNeighbour {
    std::uint32_t region = 0;
    Slot other_slot = no_slot;
    std::uint32_t other_region = 0;
    /// The rectangle around the portals of one patch where the regions touch. It is relative to this cell's tile or, if
    /// this cell is open, to the other's. It is unused between two open cells.
    TileBox opening;
    /// Positions among the two regions' gates, or 0 for a region without any. One is `unknown_gate` if its tile had not
    /// made its routes when the cell was connected.
    std::uint8_t gate = 0;
    std::uint8_t other_gate = 0;

    static constexpr std::uint8_t unknown_gate = 255;
};

/// For each of some boxes of a cell, its neighbours in an order that depends only on where the boxes are.
struct OuterPortals {
    /// Each box's first entry in `neighbours`, then the total.
    NarrowNumbers first;
    std::vector<BoxRef> neighbours;

    [[nodiscard]] std::span<const BoxRef> of(std::uint32_t box) const {
        return {neighbours.data() + first[box], neighbours.data() + first[box + 1]};
    }
    [[nodiscard]] std::size_t heap_bytes() const { return first.heap_bytes() + detail::heap_bytes(neighbours); }
};

/// A node of the world's octree that holds free space. It is either a tile, or an open node of any size from a tile's
/// upwards that has no geometry: one core box and one region for each piece of it that volumes cover.
struct Cell {
    Voxel origin{};
    int shift = tile_shift;
    std::shared_ptr<const Tile> tile;  ///< The tile is null in an open cell.
    /// This is null unless the agent walks, and the tile holds ground.
    std::shared_ptr<const GroundTile> ground;
    std::vector<VoxelBox> open_boxes;
    /// Each region's area. The list is empty when all are plain air.
    std::vector<AreaId> areas;

    /// Where sublevels meet within a tile, each has a cell of its own in that node, and their `bounds` are disjoint.
    bool shares_node = false;

    /// The slivers that routes into a neighbouring cell need, sorted. They count as core boxes of this cell.
    std::vector<std::uint32_t> joints;
    /// By `core_number`, the portals between core boxes that the tile does not have: those into other regions, and
    /// those of the joints.
    OuterPortals core_portals;
    /// The edges are sorted by region, and those that lead to the same other region are consecutive.
    std::vector<RegionNeighbour> region_neighbours;
    /// For face 2 * axis + (upper ? 1 : 0), the cell beyond it if neither shares its node and that one covers
    /// the whole face, or else `no_slot`.
    std::array<Slot, 6> beyond{};

    /// See `all_outer_portals`.
    Lazy<OuterPortals> made_portals;

    [[nodiscard]] VoxelBox node() const { return VoxelBox::cube(origin, 1 << shift); }
    /// Returns the part of the node that is this cell's.
    [[nodiscard]] VoxelBox bounds() const {
        if (!shares_node) return node();
        return tile ? tile->extent.at(origin) : hull_of(open_boxes);
    }
    /// This makes the tile's slivers.
    [[nodiscard]] std::uint32_t box_count() const { return tile ? tile->box_count() : own_core_count(); }
    /// Returns a box in lattice coordinates.
    [[nodiscard]] VoxelBox box(std::uint32_t index) const {
        return tile ? tile->box(index).at(origin) : open_boxes[index];
    }
    [[nodiscard]] std::uint32_t anchor_of(std::uint32_t box) const { return tile ? tile->anchor_of(box) : box; }

    /// Counts the core boxes without the joints. They have the lowest numbers.
    [[nodiscard]] std::uint32_t own_core_count() const {
        return static_cast<std::uint32_t>(tile ? tile->core.size() : open_boxes.size());
    }
    [[nodiscard]] std::uint32_t core_count() const {
        return own_core_count() + static_cast<std::uint32_t>(joints.size());
    }
    /// Numbers a core box or a joint below `core_count`.
    [[nodiscard]] std::uint32_t core_number(std::uint32_t box) const {
        if (joints.empty() || box < joints.front()) return box;
        return own_core_count() + static_cast<std::uint32_t>(std::ranges::lower_bound(joints, box) - joints.begin());
    }
    [[nodiscard]] std::uint32_t core_box(std::uint32_t number) const {
        return joints.empty() || number < own_core_count() ? number : joints[number - own_core_count()];
    }

    [[nodiscard]] std::uint32_t region_count() const { return tile ? tile->region_count() : own_core_count(); }
    [[nodiscard]] std::uint32_t region_of(std::uint32_t box) const { return tile ? tile->region_of(box) : box; }

    [[nodiscard]] AreaId area_of_region(std::uint32_t region) const { return areas.empty() ? 0 : areas[region]; }
    [[nodiscard]] AreaId area_of(std::uint32_t box) const { return areas.empty() ? 0 : areas[region_of(box)]; }
    /// Whether a border between areas runs through the cell. A tile's octree does not show such borders.
    [[nodiscard]] bool has_several_areas() const {
        return std::adjacent_find(areas.begin(), areas.end(), std::not_equal_to()) != areas.end();
    }

    /// A region's first core box, and one past its last.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> core_of(std::uint32_t region) const {
        return tile ? std::pair(tile->first_box[region], tile->first_box[region + 1]) : std::pair(region, region + 1);
    }
    [[nodiscard]] std::span<const RegionNeighbour> neighbours_of_region(std::uint32_t region) const {
        const auto first = std::partition_point(region_neighbours.begin(), region_neighbours.end(),
                                                [&](const RegionNeighbour& edge) { return edge.region < region; });
        return {first, std::find_if(first, region_neighbours.end(),
                                    [&](const RegionNeighbour& edge) { return edge.region != region; })};
    }
    [[nodiscard]] const TileRoutes::Region* routes_of(std::uint32_t region) const {
        return tile ? tile->routes().find(region) : nullptr;
    }
    /// The opening of one of the cell's region edges, in lattice coordinates.
    [[nodiscard]] VoxelBox opening_of(const RegionNeighbour& edge, const Cell& other) const {
        if (tile) return edge.opening.at(origin);
        return other.tile ? edge.opening.at(other.origin)
                          : open_boxes[edge.region].clipped(other.open_boxes[edge.other_region]);
    }

    /// Returns which of a region's gates holds an opening. It makes the tile's routes.
    [[nodiscard]] std::uint8_t gate_at(std::uint32_t region, const VoxelBox& opening) const {
        const TileRoutes::Region* routes = routes_of(region);
        return routes == nullptr
                   ? 0
                   : static_cast<std::uint8_t>(tile->routes().gate_at(*routes, opening.relative_to(origin)));
    }

    /// The box that holds a voxel of this node, if it is free.
    [[nodiscard]] std::optional<std::uint32_t> box_at(const Voxel& v) const {
        if (tile) return tile->box_at({v[0] - origin[0], v[1] - origin[1], v[2] - origin[2]});
        for (std::uint32_t i = 0; i < open_boxes.size(); ++i) {
            if (open_boxes[i].contains(v)) return i;
        }
        return std::nullopt;
    }
};

}  // namespace nav::detail
