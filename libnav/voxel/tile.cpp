#include "voxel/tile.h"

#include <numeric>

#include "core/disjoint_sets.h"
#include "voxel/portals.h"

namespace nav::detail {
namespace {

/// Sorts the boxes by region, keeping their order within each, and renumbers `pairs` to match.
void group_by_region(Tile& tile, std::vector<BoxPair>& pairs) {
    DisjointSets sets(tile.boxes.size());
    for (const BoxPair& pair : pairs) sets.join(pair.low, pair.high);
    DisjointSets::Labels regions = std::move(sets).labels();

    tile.first_box.assign(regions.count + 1, 0);
    for (const std::uint32_t region : regions.of) ++tile.first_box[region + 1];
    std::partial_sum(tile.first_box.begin(), tile.first_box.end(), tile.first_box.begin());
    if (std::ranges::is_sorted(regions.of)) return;

    std::vector<std::uint32_t> next = tile.first_box;
    std::vector<std::uint32_t>& place = regions.of;
    std::vector<TileBox> sorted(tile.boxes.size());
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        place[i] = next[place[i]]++;
        sorted[place[i]] = tile.boxes[i];
    }
    tile.boxes = std::move(sorted);
    for (BoxPair& pair : pairs) pair = {place[pair.low], place[pair.high]};
}

}  // namespace

std::optional<std::uint32_t> Tile::box_at(const Voxel& voxel) const {
    if (octree.free_node_shift(voxel[0], voxel[1], voxel[2]) == TileOctree::blocked) return std::nullopt;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        // Any difference is negative exactly when the voxel is outside, so one branch serves for all six.
        int outside = 0;
        for (int axis = 0; axis < 3; ++axis) {
            outside |= (voxel[axis] - boxes[i].lo[axis]) | (boxes[i].hi[axis] - 1 - voxel[axis]);
        }
        if (outside >= 0) return i;
    }
    return std::nullopt;
}

TileCoverage::TileCoverage(std::span<const VoxelBox> volumes, const Voxel& origin) {
    for (const VoxelBox& volume : volumes) {
        const VoxelBox piece = volume.relative_to(origin).clipped(whole_tile);
        if (piece.empty()) continue;
        pieces_.push_back(piece);
        extent_ = extent_.joined(piece);
    }
}

void TileCoverage::set(TileBits& bits) const {
    for (const VoxelBox& piece : pieces_) bits.set(piece);
}

void TileCoverage::restrict(TileBits& bits) const {
    if (std::ranges::find(pieces_, whole_tile) != pieces_.end()) return;
    TileBits covered;
    set(covered);
    bits &= covered;
}

Tile build_tile(const TileBits& blocked, const TileCoverage& coverage) {
    Tile tile;
    tile.extent = TileBox::from(coverage.extent());
    TileBits free;
    coverage.set(free);
    free -= blocked;
    // Where several volumes leave gaps within the extent, the octree has those as blocked.
    TileBits closed;
    closed.set(coverage.extent());
    closed -= free;
    tile.octree = TileOctree::from_bits(closed);
    tile.boxes = merge_into_boxes(free);
    tile.boxes.shrink_to_fit();
    connect_boxes(tile);
    tile.routes = find_routes(tile);
    return tile;
}

void connect_boxes(Tile& tile) {
    std::vector<BoxPair> pairs = find_portals(tile.boxes);
    group_by_region(tile, pairs);

    tile.first_portal.assign(tile.boxes.size() + 1, 0);
    for (const BoxPair& pair : pairs) {
        ++tile.first_portal[pair.low];
        ++tile.first_portal[pair.high];
    }
    // Each entry now marks the end of its box's portals, and is counted back down to their start.
    std::partial_sum(tile.first_portal.begin(), tile.first_portal.end(), tile.first_portal.begin());
    tile.portals.resize(2 * pairs.size());
    for (const BoxPair& pair : pairs) {
        tile.portals[--tile.first_portal[pair.low]] = pair.high;
        tile.portals[--tile.first_portal[pair.high]] = pair.low;
    }
}

}  // namespace nav::detail
