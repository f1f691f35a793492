#include "inspect/diff/space_comparison.h"

#include <algorithm>

#include "base/disjoint_sets.h"
#include "geometry/box_tree.h"
#include "geometry/morton.h"
#include "voxel/tile_bits.h"

namespace nav::detail {
namespace {

class SpaceComparer {
public:
    SpaceComparer(const WorldState& before, const WorldState& after) : worlds_{&before, &after} {}

    SpaceComparison run() && {
        BothSlots slots;
        for (int side = 0; side < 2; ++side)
            worlds_[side]->cells.for_each([&](Slot slot) { slots[side].push_back(slot); });
        compare_node(root_origin, root_shift, slots);
        return std::move(found_);
    }

private:
    using BothSlots = std::array<std::vector<Slot>, 2>;

    [[nodiscard]] const Cell& cell(int side, Slot slot) const { return worlds_[side]->cells[slot]; }

    /// `slots` are the cells whose nodes overlap this one.
    void compare_node(const Voxel& origin, int shift, const BothSlots& slots) {
        const VoxelBox node = VoxelBox::cube(origin, 1 << shift);
        const auto is_plain = [&](int side) {
            return std::ranges::all_of(
                slots[side], [&](Slot slot) { return !cell(side, slot).tile && cell(side, slot).shift >= shift; });
        };
        if (is_plain(0) && is_plain(1))
            return compare_open(open_boxes(0, slots[0], node), open_boxes(1, slots[1], node));
        if (shift == tile_shift) return compare_tile(node, slots);
        for (int octant = 0; octant < 8; ++octant) {
            const VoxelBox child = VoxelBox::cube(octant_origin(origin, shift, octant), 1 << (shift - 1));
            BothSlots inside;
            for (int side = 0; side < 2; ++side) {
                std::ranges::copy_if(slots[side], std::back_inserter(inside[side]),
                                     [&](Slot slot) { return cell(side, slot).node().overlaps(child); });
            }
            compare_node(child.lo, shift - 1, inside);
        }
    }

    [[nodiscard]] std::vector<VoxelBox> open_boxes(int side, std::span<const Slot> slots, const VoxelBox& node) const {
        std::vector<VoxelBox> boxes;
        for (const Slot slot : slots) {
            for (const VoxelBox& box : cell(side, slot).open_boxes) {
                if (box.overlaps(node)) boxes.push_back(box.clipped(node));
            }
        }
        return boxes;
    }

    void compare_open(const std::vector<VoxelBox>& before, const std::vector<VoxelBox>& after) {
        for (const VoxelBox& box : before) {
            for (const VoxelBox& other : after) {
                if (box.overlaps(other)) add_common(box.clipped(other));
            }
        }
        for (int side = 0; side < 2; ++side) {
            std::vector<VoxelBox> rest = side == 0 ? before : after;
            for (const VoxelBox& hole : side == 0 ? after : before) {
                for (const VoxelBox& box : std::exchange(rest, {})) subtract(box, hole, rest);
            }
            found_.only_in[side].insert(found_.only_in[side].end(), rest.begin(), rest.end());
        }
    }

    [[nodiscard]] TileBits free_bits(int side, std::span<const Slot> slots, const VoxelBox& node) const {
        TileBits free;
        for (const VoxelBox& box : open_boxes(side, slots, node)) free.set(box.relative_to(node.lo));
        for (const Slot slot : slots) {
            const Tile* tile = cell(side, slot).tile.get();
            if (tile == nullptr) continue;
            TileBits own;
            tile->octree.expand_into(own);
            own.flip(whole_tile);
            TileBits covered;
            covered.set(tile->extent.at());
            free |= own &= covered;
        }
        return free;
    }

    /// Returns the free voxels that are in a ground layer.
    [[nodiscard]] TileBits layer_bits(int side, std::span<const Slot> slots, const TileBits& free) const {
        TileBits layer;
        for (const Slot slot : slots) {
            const GroundTile* ground = cell(side, slot).ground.get();
            if (ground != nullptr && ground->voxels) ground->voxels->expand_into(layer);
        }
        return layer &= free;
    }

    /// Ground that has become air has closed too, though it still joins what it did for one that flies.
    void compare_layered(const VoxelBox& node, const BothSlots& slots, const std::array<TileBits, 2>& free) {
        const std::array ground{layer_bits(0, slots[0], free[0]), layer_bits(1, slots[1], free[1])};
        const auto those = [](TileBits bits, TileBits mask, bool inside) {
            if (!inside) mask.flip(whole_tile);
            return bits &= mask;
        };
        for (int side = 0; side < 2; ++side) {
            TileBits only = those(free[side], free[1 - side], false);
            only |= those(ground[side], ground[1 - side], false);
            for (const TileBox& box : merge_into_boxes(only)) found_.only_in[side].push_back(box.at(node.lo));
        }
        // A common box must lie in one medium of each world.
        const TileBits both = those(free[0], free[1], true);
        for (int mediums = 0; mediums < 4; ++mediums) {
            TileBits part = those(those(both, ground[0], (mediums & 1) != 0), ground[1], (mediums & 2) != 0);
            for (const TileBox& box : merge_into_boxes(part)) add_common(box.at(node.lo));
        }
    }

    void compare_tile(const VoxelBox& node, const BothSlots& slots) {
        const auto same_tile = [&](Slot before, Slot after) {
            return cell(0, before).tile && cell(0, before).tile == cell(1, after).tile;
        };
        if (std::ranges::equal(slots[0], slots[1], same_tile)) {
            for (std::size_t i = 0; i < slots[0].size(); ++i) add_shared_tile(slots[0][i], slots[1][i]);
            return;
        }
        std::array free{free_bits(0, slots[0], node), free_bits(1, slots[1], node)};
        if (worlds_[0]->areas->has_ground_layer()) return compare_layered(node, slots, free);
        TileBits both = free[0];
        both &= free[1];
        if (free[0] != free[1]) {
            for (int side = 0; side < 2; ++side) {
                for (int row = 0; row < TileBits::row_count; ++row) free[side].rows()[row] &= ~both.rows()[row];
                for (const TileBox& box : merge_into_boxes(free[side])) found_.only_in[side].push_back(box.at(node.lo));
            }
            for (const TileBox& box : merge_into_boxes(both)) add_common(box.at(node.lo));
            return;
        }
        // Every region has a core box, so these find every pair of components.
        for (const Slot slot : slots[0]) {
            for (std::uint32_t box = 0; box < cell(0, slot).own_core_count(); ++box)
                add_common(cell(0, slot).box(box).clipped(node));
        }
    }

    void add_shared_tile(Slot before, Slot after) {
        const Cell& shared = cell(0, before);
        for (std::uint32_t region = 0; region < shared.region_count(); ++region) {
            CommonSpace& space =
                found_.common[{worlds_[0]->components.of(before, region), worlds_[1]->components.of(after, region)}];
            const auto [first, end] = shared.core_of(region);
            for (std::uint32_t box = first; box < end; ++box)
                space.add({shared.box(box).volume(), shared.box(box), shared.box(box)});
        }
    }

    /// The box is free in both worlds, but the borders of either one's areas may run through it.
    void add_common(const VoxelBox& box) {
        std::vector<VoxelBox> parts{box};
        for (const WorldState* world : worlds_) {
            std::vector<AreaMap::Piece> pieces;
            world->areas->find([&](const VoxelBox& other) { return other.overlaps(box); },
                               [&](const AreaMap::Piece& piece) { pieces.push_back(piece); });
            if (pieces.empty()) continue;
            for (const AreaMap::Piece& part : split_by_area(std::exchange(parts, {}), pieces))
                parts.push_back(part.box);
        }
        for (const VoxelBox& part : parts) {
            if (part.empty()) continue;
            const auto component = [&](int side) {
                return worlds_[side]->component_of(worlds_[side]->cells.box_at(part.lo).value());
            };
            found_.common[{component(0), component(1)}].add({part.volume(), part, part});
        }
    }

    std::array<const WorldState*, 2> worlds_;
    SpaceComparison found_;
};

}  // namespace

void CommonSpace::add(const CommonSpace& other) {
    voxels += other.voxels;
    hull = hull.joined(other.hull);
    if (other.largest_box.volume() > largest_box.volume()) largest_box = other.largest_box;
}

SpaceComparison compare_space(const WorldState& before, const WorldState& after) {
    return SpaceComparer(before, after).run();
}

std::vector<std::vector<VoxelBox>> touching_groups(const std::vector<VoxelBox>& boxes) {
    const BoxTree tree(boxes.size(), [&](std::size_t i) { return bounds_of(boxes[i]); });
    DisjointSets sets(boxes.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        const Bounds around = bounds_of(boxes[i]);
        for (const std::uint32_t other : tree.near({}, {&around, 1})) {
            if (around.overlaps(bounds_of(boxes[other]))) sets.join(i, other);
        }
    }
    const DisjointSets::Labels labels = std::move(sets).labels();
    std::vector<std::pair<double, std::vector<VoxelBox>>> sized(labels.count);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        sized[labels.of[i]].first += boxes[i].volume();
        sized[labels.of[i]].second.push_back(boxes[i]);
    }
    std::ranges::stable_sort(sized, std::greater(), [](const auto& group) { return group.first; });
    std::vector<std::vector<VoxelBox>> groups;
    groups.reserve(sized.size());
    for (auto& group : sized) groups.push_back(std::move(group.second));
    return groups;
}

}  // namespace nav::detail
