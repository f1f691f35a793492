#include "voxel/tile.h"

#include <cstring>
#include <numeric>
#include <utility>

#include "voxel/portals.h"

namespace nav::detail {
namespace {

/// Fills `first_box`, and returns each box's region. Regions are numbered in the order of their first boxes.
std::vector<std::uint32_t> flood_regions(Tile& tile) {
    const auto count = static_cast<std::uint32_t>(tile.boxes.size());
    std::vector<std::uint32_t> region_of(count, count);
    std::vector<std::uint32_t> queue(count + 1);
    tile.first_box.assign(1, 0);
    std::uint32_t queued = 0;
    for (std::uint32_t seed = 0; queued < count; ++seed) {
        if (region_of[seed] != count) continue;
        const std::uint32_t region = region_of[seed] = tile.region_count();
        queue[queued++] = seed;
        for (std::uint32_t done = tile.first_box.back(); done < queued && queued < count; ++done) {
            for (const std::uint32_t next : tile.neighbours(queue[done])) {
                queue[queued] = next;
                queued += std::exchange(region_of[next], region) == count ? 1 : 0;
            }
        }
        tile.first_box.push_back(queued);
    }
    tile.first_box.shrink_to_fit();
    return region_of;
}

/// Sorts the boxes by region, keeping their order within each.
void group_by_region(Tile& tile, std::vector<std::uint32_t> region_of) {
    std::vector<std::uint32_t> next = tile.first_box;
    std::vector<std::uint32_t>& place = region_of;
    std::vector<TileBox> boxes(tile.boxes.size());
    Adjacency sorted{std::vector<std::uint32_t>(boxes.size() + 1), std::vector<std::uint32_t>(tile.portals.size())};
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        place[box] = next[place[box]]++;
        boxes[place[box]] = tile.boxes[box];
        sorted.first[place[box] + 1] = static_cast<std::uint32_t>(tile.neighbours(box).size());
    }
    std::partial_sum(sorted.first.begin(), sorted.first.end(), sorted.first.begin());
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        std::uint32_t entry = sorted.first[place[box]];
        for (const std::uint32_t other : tile.neighbours(box)) sorted.neighbours[entry++] = place[other];
    }
    tile.boxes = std::move(boxes);
    tile.first_portal = std::move(sorted.first);
    tile.portals = std::move(sorted.neighbours);
}

Adjacency within_groups(const Adjacency& all, std::span<const std::uint32_t> groups) {
    Adjacency kept{{0}, {}};
    for (std::uint32_t box = 0; box < groups.size(); ++box) {
        for (std::uint32_t entry = all.first[box]; entry < all.first[box + 1]; ++entry) {
            if (groups[all.neighbours[entry]] == groups[box]) kept.neighbours.push_back(all.neighbours[entry]);
        }
        kept.first.push_back(static_cast<std::uint32_t>(kept.neighbours.size()));
    }
    return kept;
}

}  // namespace

std::optional<std::uint32_t> Tile::box_at(const Voxel& voxel) const {
    if (octree.free_node_shift(voxel[0], voxel[1], voxel[2]) == TileOctree::blocked) return std::nullopt;
    // One subtraction compares the voxel with all six bounds. Each byte keeps its top bit if the voxel is not below
    // that bound, and the voxel is inside when that holds for the three low bounds alone.
    const auto word_of = [](const TileBox& box) {
        std::uint64_t word = 0;
        std::memcpy(&word, &box, sizeof box);
        return word;
    };
    const std::uint64_t top_bits = word_of({{128, 128, 128}, {128, 128, 128}});
    const std::uint64_t inside = word_of({{128, 128, 128}, {0, 0, 0}});
    const std::uint64_t point = word_of(TileBox::from({voxel, voxel})) | top_bits;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (((point - word_of(boxes[i])) & top_bits) == inside) return i;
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
    if (is_box() && extent_ == whole_tile) return;
    TileBits covered;
    set(covered);
    bits &= covered;
}

Tile build_tile(TileBits& bits, const TileCoverage& coverage) {
    Tile tile;
    tile.extent = TileBox::from(coverage.extent());
    // Where several volumes leave gaps within the extent, the octree has those as blocked.
    if (!coverage.is_box()) {
        TileBits gaps;
        coverage.set(gaps);
        gaps.flip(coverage.extent());
        bits |= gaps;
    }
    tile.octree = TileOctree::from_bits(bits);
    bits.flip(coverage.extent());
    tile.boxes = merge_into_boxes(bits);
    tile.boxes.shrink_to_fit();
    connect_boxes(tile);
    tile.routes = find_routes(tile);
    return tile;
}

void connect_boxes(Tile& tile, std::span<const std::uint32_t> groups) {
    Adjacency adjacency = find_portals(tile.boxes);
    if (!groups.empty()) adjacency = within_groups(adjacency, groups);
    tile.first_portal = std::move(adjacency.first);
    tile.portals = std::move(adjacency.neighbours);
    std::vector<std::uint32_t> region_of = flood_regions(tile);
    if (!std::is_sorted(region_of.begin(), region_of.end())) group_by_region(tile, std::move(region_of));
}

}  // namespace nav::detail
