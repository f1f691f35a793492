#include "inspect/cells/layer_boxes.h"

namespace nav::detail {
namespace {

/// Sets every bit of each node of the layer that has one set.
void fill_layer_nodes(TileBits& bits, int layer) {
    const int size = 1 << layer;
    for (int z = 0; z < tile_size; z += size) {
        for (int y = 0; y < tile_size; y += size) {
            std::uint64_t any = 0;
            for (int i = 0; i < size * size; ++i) any |= bits.row(y + i % size, z + i / size);
            if (any == 0) continue;
            for (int x = 0; x < tile_size; x += size) {
                if ((any & bit_run(x, x + size)) != 0) any |= bit_run(x, x + size);
            }
            for (int i = 0; i < size * size; ++i) bits.row(y + i % size, z + i / size) = any;
        }
    }
}

bool holds_slab(const TileBits& bits, const VoxelBox& slab, int z) {
    const std::uint64_t run = bit_run(slab.lo[0], slab.hi[0]);
    for (int y = slab.lo[1]; y < slab.hi[1]; ++y) {
        if ((bits.row(y, z) & run) != run) return false;
    }
    return true;
}

/// Removes the first run of bits of a row, grown along y and then along z as far as the bits are set.
VoxelBox take_first_box(TileBits& bits, int y, int z) {
    const int from = std::countr_zero(bits.row(y, z));
    const int to = from + std::countr_one(bits.row(y, z) >> from);
    const std::uint64_t run = bit_run(from, to);
    VoxelBox box{{from, y, z}, {to, y + 1, z + 1}};
    while (box.hi[1] < tile_size && (bits.row(box.hi[1], z) & run) == run) ++box.hi[1];
    while (box.hi[2] < tile_size && holds_slab(bits, box, box.hi[2])) ++box.hi[2];
    bits.clear(box);
    return box;
}

void visit_in_window(const LayerRequest& request, LayerBox box) {
    box.voxels = box.voxels.clipped(request.window);
    if (!box.voxels.empty()) request.visit(box);
}

/// Visits the set bits as boxes that are labelled like `tile`, whose voxels are the whole tile's, and clears the bits.
void visit_set_bits(const LayerRequest& request, TileBits& bits, const LayerBox& tile) {
    LayerBox box = tile;
    for (int row = 0; row < TileBits::row_count; ++row) {
        while (bits.rows()[row] != 0) {
            box.voxels = TileBox::from(take_first_box(bits, row % tile_size, row / tile_size)).at(tile.voxels.lo);
            visit_in_window(request, box);
        }
    }
}

/// For each layer within a tile, the voxels of `wanted` whose largest node clear of `mixed` is of that layer.
std::vector<TileBits> split_by_free_layer(TileBits mixed, TileBits wanted) {
    std::vector<TileBits> layers(tile_shift);

    for (int layer = 0; layer + 1 < tile_shift; ++layer) {
        fill_layer_nodes(mixed, layer + 1);
        layers[layer] = wanted;
        layers[layer] &= mixed;
        for (int row = 0; row < TileBits::row_count; ++row) wanted.rows()[row] &= ~mixed.rows()[row];
    }
    layers.back() = wanted;
    return layers;
}

void visit_tile_space(const LayerRequest& request, const VoxelBox& node, std::span<const VoxelBox> space) {
    TileBits covered;
    for (const VoxelBox& piece : space) covered.set(piece.relative_to(node.lo));
    TileBits blocked = covered;
    TileBits geometry;
    std::vector<std::pair<RegionId, std::vector<VoxelBox>>> regions;
    request.cells.for_each_in(node, [&](Slot slot) {
        const Cell& cell = request.cells[slot];
        if (cell.tile) cell.tile->octree.expand_into(geometry);
        const std::size_t first = regions.size();
        for (std::uint32_t region = 0; region < cell.region_count(); ++region) regions.push_back({{slot, region}, {}});
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            blocked.clear(regions[first + cell.region_of(box)].second.emplace_back(cell.box(box).relative_to(node.lo)));
        }
    });
    if (request.layer > 0) fill_layer_nodes(blocked, std::min(request.layer, tile_shift));
    blocked &= covered;
    if (request.blocked) return visit_set_bits(request, blocked, {node, request.layer});

    for (int row = 0; row < TileBits::row_count; ++row) covered.rows()[row] &= ~blocked.rows()[row];
    const std::vector<TileBits> layers = split_by_free_layer(geometry, covered);
    for (const auto& [region, boxes] : regions) {
        TileBits in_region;
        for (const VoxelBox& box : boxes) in_region.set(box);
        for (int layer = 0; layer < tile_shift; ++layer) {
            TileBits bits = in_region;
            bits &= layers[layer];
            visit_set_bits(request, bits, {node, layer, region.slot, region.region});
        }
    }
}

void visit_open_space(const LayerRequest& request, Slot slot, std::span<const VoxelBox> space) {
    const Cell& cell = request.cells[slot];
    for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
        for (const VoxelBox& piece : space) {
            visit_in_window(request, {cell.box(box).clipped(piece), cell.shift, slot, cell.region_of(box)});
        }
    }
}

bool has_blocked_voxel(const CellMap& cells, const VoxelBox& piece) {
    double free = 0;
    cells.for_each_in(piece, [&](Slot slot) {
        for (std::uint32_t i = 0; i < cells[slot].box_count(); ++i) free += cells[slot].box(i).clipped(piece).volume();
    });
    return free < piece.volume();
}

void visit_node_space(const LayerRequest& request, const Voxel& origin, int shift, std::span<const VoxelBox> around) {
    const VoxelBox node = VoxelBox::cube(origin, 1 << shift);
    std::vector<VoxelBox> space;
    for (const VoxelBox& piece : around) {
        if (piece.overlaps(node)) space.push_back(piece.clipped(node));
    }
    const VoxelBox hull = hull_of(space);
    if (!hull.overlaps(request.window)) return;
    Slot slot = no_slot;
    request.cells.for_each_in(hull, [&](Slot each) { slot = request.cells[each].node().overlaps(hull) ? each : slot; });

    const auto is_blocked = [&](const VoxelBox& piece) { return has_blocked_voxel(request.cells, piece); };
    if (slot == no_slot || (shift == request.layer && std::ranges::any_of(space, is_blocked))) {
        if (!request.blocked) return;
        for (const VoxelBox& piece : space) visit_in_window(request, {piece, request.layer});
    } else if (const Cell& cell = request.cells[slot];
               !cell.tile && !cell.shares_node && cell.node().clipped(hull) == hull) {
        if (!request.blocked) visit_open_space(request, slot, space);
    } else if (shift == tile_shift) {
        visit_tile_space(request, node, space);
    } else {
        for (int octant = 0; octant < 8; ++octant) {
            visit_node_space(request, octant_origin(origin, shift, octant), shift - 1, space);
        }
    }
}

}  // namespace

void for_each_layer_box(const LayerRequest& request, std::span<const VoxelBox> space) {
    visit_node_space(request, root_origin, root_shift, space);
}

}  // namespace nav::detail
