#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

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
    /// The rectangle around the portals between the two regions. It is relative to this cell's tile or, if this cell is
    /// open, to the other's. It is unused between two open cells.
    TileBox opening;
    /// Positions among the two regions' gates, or 0 for a region that has no stored gates.
    std::uint8_t gate = 0;
    std::uint8_t other_gate = 0;
};

/// A node of the world's octree that holds free space. It is either a tile, or an open node of any size from a tile's
/// upwards that has no geometry: one box and one region for each piece of it that volumes cover.
struct Cell {
    Voxel origin{};
    int shift = tile_shift;
    std::shared_ptr<const Tile> tile;  ///< The tile is null in an open cell.
    std::vector<VoxelBox> open_boxes;
    /// Each region's area. The list is empty when all are plain air.
    std::vector<AreaId> areas;

    /// Each box's first entry in `neighbours`, then the total.
    std::vector<std::uint32_t> first_neighbour;
    /// Each box's neighbours in other regions, in an order that depends only on where the boxes are.
    std::vector<BoxRef> neighbours;
    /// The edges are sorted by region, and those that lead to the same other region are consecutive.
    std::vector<RegionNeighbour> region_neighbours;
    /// For face 2 * axis + (upper ? 1 : 0), the cell beyond it if one cell covers the whole face, or else `no_slot`.
    std::array<Slot, 6> beyond{};

    [[nodiscard]] VoxelBox node() const { return VoxelBox::cube(origin, 1 << shift); }
    [[nodiscard]] std::uint32_t box_count() const {
        return static_cast<std::uint32_t>(tile ? tile->boxes.size() : open_boxes.size());
    }
    /// Returns a box in lattice coordinates.
    [[nodiscard]] VoxelBox box(std::uint32_t index) const {
        return tile ? tile->boxes[index].at(origin) : open_boxes[index];
    }
    [[nodiscard]] std::span<const BoxRef> neighbours_of(std::uint32_t box) const {
        return {neighbours.data() + first_neighbour[box], neighbours.data() + first_neighbour[box + 1]};
    }
    [[nodiscard]] std::uint32_t region_count() const { return tile ? tile->region_count() : box_count(); }
    [[nodiscard]] std::uint32_t region_of(std::uint32_t box) const { return tile ? tile->region_of(box) : box; }

    [[nodiscard]] AreaId area_of_region(std::uint32_t region) const { return areas.empty() ? 0 : areas[region]; }
    [[nodiscard]] AreaId area_of(std::uint32_t box) const { return areas.empty() ? 0 : areas[region_of(box)]; }
    /// Whether a border between areas runs through the cell. A tile's octree does not show such borders.
    [[nodiscard]] bool has_several_areas() const {
        return std::adjacent_find(areas.begin(), areas.end(), std::not_equal_to()) != areas.end();
    }

    /// A region's first box, and one past its last.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> boxes_of(std::uint32_t region) const {
        return tile ? std::pair(tile->first_box[region], tile->first_box[region + 1]) : std::pair(region, region + 1);
    }
    [[nodiscard]] std::span<const RegionNeighbour> neighbours_of_region(std::uint32_t region) const {
        const auto first = std::partition_point(region_neighbours.begin(), region_neighbours.end(),
                                                [&](const RegionNeighbour& edge) { return edge.region < region; });
        return {first, std::find_if(first, region_neighbours.end(),
                                    [&](const RegionNeighbour& edge) { return edge.region != region; })};
    }
    [[nodiscard]] const TileRoutes::Region* routes_of(std::uint32_t region) const {
        return tile ? tile->routes.find(region) : nullptr;
    }
    /// The opening of one of an open cell's region edges, in lattice coordinates.
    [[nodiscard]] VoxelBox opening_of(const RegionNeighbour& edge, const Cell& other) const {
        return other.tile ? edge.opening.at(other.origin)
                          : open_boxes[edge.region].clipped(other.open_boxes[edge.other_region]);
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
