#include "voxel/tile.h"

#include <cstring>
#include <numeric>
#include <utility>

#include "voxel/core.h"

namespace nav::detail {
namespace {

/// Fills `first_box`, and returns each box's region. Regions are numbered in the order of their first boxes.
std::vector<std::uint32_t> flood_regions(const Adjacency& adjacency, Tile& tile) {
    const std::uint32_t count = tile.core_count();
    std::vector<std::uint32_t> region_of(count, count);
    std::vector<std::uint32_t> queue(count + 1);
    tile.first_box.assign(1, 0);
    std::uint32_t queued = 0;
    for (std::uint32_t seed = 0; queued < count; ++seed) {
        if (region_of[seed] != count) continue;
        const std::uint32_t region = region_of[seed] = tile.region_count();
        queue[queued++] = seed;
        for (std::uint32_t done = tile.first_box.back(); done < queued && queued < count; ++done) {
            for (const std::uint32_t next : adjacency.of(queue[done])) {
                queue[queued] = next;
                queued += std::exchange(region_of[next], region) == count ? 1 : 0;
            }
        }
        tile.first_box.push_back(queued);
    }
    tile.first_box.shrink_to_fit();
    return region_of;
}

/// Moves each box to its new place, and returns the portals by those numbers.
Adjacency reorder(const Adjacency& adjacency, std::span<const std::uint32_t> place, std::vector<TileBox>& boxes) {
    std::vector<TileBox> moved(boxes.size());
    Adjacency sorted{std::vector<std::uint32_t>(boxes.size() + 1),
                     std::vector<std::uint32_t>(adjacency.neighbours.size())};
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        moved[place[box]] = boxes[box];
        sorted.first[place[box] + 1] = static_cast<std::uint32_t>(adjacency.of(box).size());
    }
    std::partial_sum(sorted.first.begin(), sorted.first.end(), sorted.first.begin());
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        std::uint32_t entry = sorted.first[place[box]];
        for (const std::uint32_t other : adjacency.of(box)) sorted.neighbours[entry++] = place[other];
        // A tile that is read from a file has them sorted, and a search must not tell it from one that was built.
        std::sort(sorted.neighbours.begin() + sorted.first[place[box]], sorted.neighbours.begin() + entry);
    }
    boxes = std::move(moved);
    return sorted;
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

std::optional<std::uint32_t> find_box(std::span<const TileBox> boxes, const Voxel& voxel) {
    // One subtraction compares the voxel with all six bounds. Each byte keeps its top bit if the voxel is not below
    // that bound, and the voxel is inside when that holds for the three low bounds alone. A box has six bytes, and
    // to load eight is far faster. The two extra bytes belong to the next box, and are ignored.
    using Pair = std::array<TileBox, 2>;
    const auto word_at = [](const TileBox* box) {
        std::uint64_t word = 0;
        std::memcpy(&word, box, sizeof word);
        return word;
    };
    constexpr TileBox top{{128, 128, 128}, {128, 128, 128}};
    const std::uint64_t high_bits = word_at(Pair{top}.data());
    const std::uint64_t inside = word_at(Pair{TileBox{top.lo, {}}}.data());
    const std::uint64_t point = word_at(Pair{TileBox::from({voxel, voxel}), top}.data()) | high_bits;
    const auto holds = [&](const TileBox* box) { return ((point - word_at(box)) & high_bits) == inside; };
    if (boxes.empty()) return std::nullopt;
    const auto last = static_cast<std::uint32_t>(boxes.size() - 1);
    for (std::uint32_t i = 0; i < last; ++i) {
        if (holds(&boxes[i])) return i;
    }
    return holds(Pair{boxes[last]}.data()) ? std::optional(last) : std::nullopt;
}

bool is_free_in(const Tile& tile, const Voxel& voxel) {
    return tile.octree.free_node_shift(voxel[0], voxel[1], voxel[2]) != TileOctree::blocked &&
           tile.extent.at().contains(voxel);
}

std::vector<TileBox> core_and(const Tile& tile, std::span<const TileBox> slivers) {
    std::vector<TileBox> boxes = tile.core;
    boxes.insert(boxes.end(), slivers.begin(), slivers.end());
    return boxes;
}

Slivers make_slivers(const Tile& tile) {
    TileBits rest;
    tile.octree.expand_into(rest);
    TileBits within;
    within.set(tile.extent.at());
    rest &= within;
    rest.flip(tile.extent.at());
    for (const TileBox& box : tile.core) rest.clear(box.at());
    const std::vector<TileBox> boxes = core_and(tile, merge_into_boxes(rest));
    if (boxes.size() == tile.core.size()) return {};

    std::vector<std::uint32_t> parents = hang_on_core(find_portals(boxes), tile.core_count());
    // Only in a damaged file can free space be cut off from the core. It then counts as blocked.
    std::vector<std::uint32_t> numbers(boxes.size());
    Slivers slivers;
    slivers.boxes.reserve(boxes.size() - tile.core.size());
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        numbers[box] =
            box < tile.core_count() ? box : tile.core_count() + static_cast<std::uint32_t>(slivers.boxes.size());
        if (box >= tile.core_count() && parents[box] != no_parent) slivers.boxes.push_back(boxes[box]);
    }
    std::erase(parents, no_parent);
    for (std::uint32_t& parent : parents) parent = numbers[parent];
    slivers.parents = NarrowNumbers(std::span(parents).subspan(tile.core.size()));
    return slivers;
}

}  // namespace

std::optional<std::uint32_t> Tile::core_box_at(const Voxel& voxel) const {
    return is_free_in(*this, voxel) ? find_box(core, voxel) : std::nullopt;
}

std::optional<std::uint32_t> Tile::box_at(const Voxel& voxel) const {
    if (!is_free_in(*this, voxel)) return std::nullopt;
    if (const auto found = find_box(core, voxel)) return found;
    const auto sliver = find_box(slivers().boxes, voxel);
    return sliver ? std::optional(core_count() + *sliver) : std::nullopt;
}

FaceBits Tile::free_on_face(int face) const {
    FaceBits free{};

    set_face_bits(BoxFace::of(extent, face / 2, 0), free);
    const FaceBits blocked = octree.blocked_in_layer(face / 2, face_plane(extent, face) - face % 2);
    for (int v = 0; v < tile_size; ++v) free[v] &= ~blocked[v];
    return free;
}

const Slivers& Tile::slivers() const {
    return made_slivers.get([&] { return make_slivers(*this); });
}

const Portals& Tile::all_portals() const {
    if (slivers().boxes.empty()) return core_portals;
    return made_portals.get([&] {
        const Adjacency all = find_portals(core_and(*this, slivers().boxes));
        if (region_count() == 1) return Portals(all);
        // Regions touch where a border between areas runs through the tile.
        std::vector<std::uint32_t> regions(box_count());
        for (std::uint32_t box = 0; box < regions.size(); ++box) regions[box] = region_of(box);
        return Portals(within_groups(all, regions));
    });
}

const TileRoutes& Tile::routes() const {
    return made_routes.get([&] { return find_routes(*this); });
}

void connect_core(Tile& tile, std::span<const std::uint32_t> groups) {
    const Adjacency adjacency = find_portals(tile.core);
    if (groups.empty()) {
        connect_core(tile, adjacency);
    } else {
        connect_core(tile, within_groups(adjacency, groups));
    }
}

std::vector<std::uint32_t> connect_core(Tile& tile, const Adjacency& adjacency) {
    std::vector<std::uint32_t> place = flood_regions(adjacency, tile);
    const bool in_order = std::ranges::is_sorted(place);
    std::vector<std::uint32_t> next = tile.first_box;
    for (std::uint32_t& region : place) region = next[region]++;
    tile.core_portals = in_order ? Portals(adjacency) : Portals(reorder(adjacency, place, tile.core));
    return place;
}

}  // namespace nav::detail
