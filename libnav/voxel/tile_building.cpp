#include "voxel/tile_building.h"

#include "voxel/core.h"

namespace nav::detail {
namespace {

/// Returns a tile that has only its extent and octree, and turns `bits` into its free voxels.
Tile tile_of_bits(TileBits& bits, const TileCoverage& coverage) {
    // Where several volumes leave gaps within the extent, the octree has those as blocked.
    if (!coverage.is_box()) {
        TileBits gaps;
        coverage.set(gaps);
        gaps.flip(coverage.extent());
        bits |= gaps;
    }
    Tile tile{TileBox::from(coverage.extent()), TileOctree::from_bits(bits)};
    bits.flip(coverage.extent());
    return tile;
}

/// Returns the number in the tile of each core box of `choice`, in their order.
std::vector<std::uint32_t> take_core(const CoreChoice& choice, Tile& tile) {
    auto [boxes, portals] = choice.core();
    tile.core = std::move(boxes);
    return connect_core(tile, portals);
}

/// Makes core all boxes that touch one of `rimmed`.
void take_rims(std::span<const TileBox> boxes, std::span<const VoxelBox> rimmed, CoreChoice& choice) {
    for (const VoxelBox& volume : rimmed) {
        const VoxelBox rim = volume.grown(1);
        for (std::uint32_t box = 0; box < boxes.size(); ++box) {
            if (!choice.is_core(box) && rim.overlaps(boxes[box].at())) choice.promote_chain(box);
        }
    }
}

void choose_whole_core(TileBits& free, Tile& tile, std::span<const VoxelBox> rimmed = {}) {
    const std::vector<TileBox> boxes = merge_into_boxes(free);
    CoreChoice choice(boxes);
    choice.take_large_boxes();
    choice.hang_slivers();
    take_rims(boxes, rimmed, choice);
    choice.keep_short_cuts();
    for (int face = 0; face < 6; ++face) choice.reach_face(tile.extent, face);
    take_core(choice, tile);
}

/// A core box that is taken over from an earlier tile, with its region there.
struct InheritedBox {
    TileBox box;
    std::uint32_t region = 0;
};

std::vector<InheritedBox> cut_out(const Tile& tile, std::span<const VoxelBox> holes) {
    std::vector<InheritedBox> kept;
    kept.reserve(tile.core.size());
    for (std::uint32_t region = 0; region < tile.region_count(); ++region) {
        for (std::uint32_t box = tile.first_box[region]; box < tile.first_box[region + 1]; ++box) {
            kept.push_back({tile.core[box], region});
        }
    }
    std::vector<VoxelBox> pieces;
    for (const VoxelBox& hole : holes) {
        std::vector<InheritedBox> rest;
        rest.reserve(kept.size() + 16);
        for (const InheritedBox& each : kept) {
            pieces.clear();
            subtract(each.box.at(), hole, pieces);
            for (const VoxelBox& piece : pieces) rest.push_back({TileBox::from(piece), each.region});
        }
        kept = std::move(rest);
    }
    return kept;
}

/// Whether no free voxels join a region's core boxes to those of another.
bool is_cut_off(const TileBits& free, const Tile& tile, std::uint32_t region) {
    const std::uint32_t first = tile.first_box[region];
    const std::uint32_t end = tile.first_box[region + 1];
    TileBits reached;
    for (std::uint32_t box = first; box < end; ++box) reached.set(tile.core[box].at());
    reached.flood(free);
    for (std::uint32_t box = 0; box < tile.core_count(); ++box) {
        if ((box < first || box >= end) && reached.test(tile.core[box].at().lo)) return false;
    }
    return true;
}

/// Chooses the core anew around the changes alone. Returns false if that does not give the right regions.
///
/// A piece of free space that a change has cut off must touch the change, so every piece has a core box. But slivers
/// far from the change may join two parts that the core does not, which only a flood over the voxels can rule out.
bool choose_core_locally(const TileBits& free, const Tile& earlier, std::span<const VoxelBox> changed, bool with_rims,
                         Tile& tile) {
    const std::vector<InheritedBox> kept = cut_out(earlier, changed);
    TileBits around;
    for (const VoxelBox& box : changed) around.set(box.grown(CoreChoice::reach + 1).clipped(whole_tile));
    around &= free;
    std::vector<TileBox> boxes;
    boxes.reserve(kept.size());
    for (const InheritedBox& each : kept) {
        boxes.push_back(each.box);
        for (const VoxelBox& box : changed) around.clear(each.box.at().clipped(box.grown(CoreChoice::reach + 1)));
    }
    const std::vector<TileBox> fresh = merge_into_boxes(around);
    boxes.insert(boxes.end(), fresh.begin(), fresh.end());

    CoreChoice choice(boxes, static_cast<std::uint32_t>(kept.size()));
    choice.hang_slivers();
    for (auto box = static_cast<std::uint32_t>(kept.size()); box < boxes.size(); ++box) {
        const auto touches = [&](const VoxelBox& change) { return change.grown(1).overlaps(boxes[box].at()); };
        if (choice.is_orphan(box) && std::ranges::any_of(changed, touches)) choice.adopt(box);
    }
    if (with_rims) take_rims(boxes, changed, choice);
    choice.keep_short_cuts();
    const std::vector<std::uint32_t> numbers = take_core(choice, tile);
    // Of the parts of an earlier region, the one with its first box needs no flood of its own.
    std::vector<bool> is_first_part(tile.region_count());
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (i == 0 || kept[i].region != kept[i - 1].region) is_first_part[tile.region_of(numbers[i])] = true;
    }
    for (std::uint32_t region = 0; region < tile.region_count(); ++region) {
        if (!is_first_part[region] && !is_cut_off(free, tile, region)) return false;
    }
    return true;
}

/// Chooses the core of the `free` voxels, which differ from those of `earlier` only within `changed`. It may clear
/// them.
void choose_core_after(TileBits& free, const Tile& earlier, std::span<const VoxelBox> changed, bool with_rims,
                       Tile& tile) {
    // Each change costs a pass over the boxes.
    constexpr std::size_t most_changes = 32;
    if (changed.size() <= most_changes && choose_core_locally(free, earlier, changed, with_rims, tile)) return;
    choose_whole_core(free, tile, changed.first(with_rims ? changed.size() : 0));
}

}  // namespace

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
    Tile tile = tile_of_bits(bits, coverage);
    choose_whole_core(bits, tile);
    return tile;
}

Tile carve_tile(const Tile& earlier, std::span<const VoxelBox> changed, TileBits& bits, const TileCoverage& coverage) {
    Tile tile = tile_of_bits(bits, coverage);
    choose_core_after(bits, earlier, changed, false, tile);
    return tile;
}

Tile divide_tile(const Tile& whole, std::span<const VoxelBox> parts, std::span<const std::uint32_t> groups) {
    TileBits free;
    whole.octree.expand_into(free);
    free.flip(whole.extent.at());

    std::vector<TileBox> inner;
    std::vector<std::uint32_t> inner_groups;
    TileBits own;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (free.has_all(parts[part])) {
            free.clear(parts[part]);
            inner.push_back(TileBox::from(parts[part]));
            inner_groups.push_back(groups[part]);
            continue;
        }
        own.set(parts[part]);
        own &= free;
        free.clear(parts[part]);
        std::ranges::copy(merge_into_boxes(own), std::back_inserter(inner));
        inner_groups.resize(inner.size(), groups[part]);
    }

    Tile tile{whole.extent, whole.octree};
    if (free.count() > 0) choose_core_after(free, whole, parts, true, tile);
    inner_groups.insert(inner_groups.begin(), tile.core.size(), 0);
    tile.core.insert(tile.core.end(), inner.begin(), inner.end());
    connect_core(tile, inner_groups);
    return tile;
}

Tile with_core_at(const Tile& tile, std::span<const Voxel> voxels) {
    // The slivers are made in a copy of the tile, so that their memory is freed when this function returns.
    const Tile whole{tile.extent, tile.octree, tile.core};
    Tile wider{tile.extent, tile.octree, tile.core};
    std::vector<bool> taken(whole.box_count());
    for (const Voxel& voxel : voxels) {
        for (std::uint32_t box = whole.box_at(voxel).value(); box >= whole.core_count() && !taken[box];
             box = whole.parent_of(box)) {
            taken[box] = true;
            wider.core.push_back(whole.box(box));
        }
    }
    connect_core(wider);
    return wider;
}

}  // namespace nav::detail
