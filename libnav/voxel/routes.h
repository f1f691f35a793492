#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "voxel/boxes.h"

namespace nav::detail {

struct Tile;

/// The distances between the gates of a tile's regions, for the hierarchical search. A gate is a connected patch of a
/// region on a face of its tile. For each two gates of a region, the detour says by how many voxels the path between
/// them is longer than a straight line. None of that depends on another tile, so it can be baked.
struct TileRoutes {
    /// The detours grow with the square of the number of gates, so a region keeps only its largest gates.
    static constexpr std::uint32_t most_gates = 24;

    struct Region {
        std::uint32_t region = 0;
        std::uint32_t first_gate = 0;
        std::uint32_t gate_count = 0;
        std::uint32_t first_detour = 0;
    };

    /// The regions that have any detour, sorted by number.
    std::vector<Region> regions;
    /// Each gate's bounding rectangle.
    std::vector<TileBox> gates;
    /// The detour between gates g > h of a region is entry g (g - 1) / 2 + h from its `first_detour`.
    std::vector<std::uint16_t> detours;

    static constexpr std::uint32_t pairs_of(std::uint32_t gate_count) { return gate_count * (gate_count - 1) / 2; }

    /// Returns null when the paths between the region's gates are all straight.
    [[nodiscard]] const Region* find(std::uint32_t region) const {
        const auto found =
            std::partition_point(regions.begin(), regions.end(), [&](const Region& r) { return r.region < region; });
        return found != regions.end() && found->region == region ? &*found : nullptr;
    }
    [[nodiscard]] std::uint16_t detour(const Region& region, std::uint32_t gate, std::uint32_t other) const {
        return gate == other ? 0
                             : detours[region.first_detour + pairs_of(std::max(gate, other)) + std::min(gate, other)];
    }
    /// The region's gate that is nearest to a portal on the tile's border.
    [[nodiscard]] std::uint32_t gate_at(const Region& region, const VoxelBox& portal) const;
    /// Adds a region. The caller must append its gates and detours next.
    void start_region(std::uint32_t region, std::uint32_t gate_count);
    void shrink_to_fit();
};

/// Finds the gates and their detours. The tile must have its portals and regions.
TileRoutes find_routes(const Tile& tile);

}  // namespace nav::detail
