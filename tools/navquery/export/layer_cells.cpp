#include "navquery/export/layer_cells.h"

#include <map>

namespace nav::tools {
namespace {

using detail::tile_size;
using detail::TileBits;
using detail::Voxel;
using detail::VoxelBox;

/// Calls `visit(box, ref)` for the free boxes, cut to `space`, which lies in `node`.
template <class Visit>
void visit_free_boxes(const LayerCells& walk, const VoxelBox& node, std::span<const VoxelBox> space,
                      const Visit& visit) {
    walk.cells.for_each_in(node, [&](detail::Slot slot) {
        const detail::Cell& cell = walk.cells[slot];
        for (std::uint32_t i = 0; i < cell.box_count(); ++i) {
            for (const VoxelBox& piece : space) {
                const VoxelBox box = cell.box(i).clipped(piece);
                if (!box.empty()) visit(box, detail::BoxRef{slot, i});
            }
        }
    });
}

/// Sets every bit of each node of the layer that has one set.
void fill_nodes(TileBits& bits, int layer) {
    const int size = 1 << layer;
    for (int z = 0; z < tile_size; z += size) {
        for (int y = 0; y < tile_size; y += size) {
            std::uint64_t any = 0;
            for (int i = 0; i < size * size; ++i) any |= bits.row(y + i % size, z + i / size);
            for (int x = 0; x < tile_size; x += size) {
                if ((any & detail::bit_run(x, x + size)) != 0) any |= detail::bit_run(x, x + size);
            }
            for (int i = 0; i < size * size; ++i) bits.row(y + i % size, z + i / size) = any;
        }
    }
}

/// Removes the first run of a row, with the same run of the rows that follow it along y.
VoxelBox take_slab(TileBits& bits, int y, int z) {
    const int from = std::countr_zero(bits.row(y, z));
    const int to = from + std::countr_one(bits.row(y, z) >> from);
    const std::uint64_t run = detail::bit_run(from, to);
    int end = y;
    while (end < tile_size && (bits.row(end, z) & run) == run) bits.row(end++, z) &= ~run;
    return {{from, y, z}, {to, end, z + 1}};
}

bool holds_slab(const TileBits& bits, const VoxelBox& slab, int z) {
    const std::uint64_t run = detail::bit_run(slab.lo[0], slab.hi[0]);
    for (int y = slab.lo[1]; y < slab.hi[1]; ++y) {
        if ((bits.row(y, z) & run) != run) return false;
    }
    return true;
}

/// As disjoint boxes of the lattice, for a tile at `origin`. It clears the bits.
std::vector<VoxelBox> take_boxes(TileBits& bits, const Voxel& origin) {
    std::vector<VoxelBox> boxes;
    for (int row = 0; row < TileBits::row_count; ++row) {
        while (bits.row(row % tile_size, row / tile_size) != 0) {
            VoxelBox box = take_slab(bits, row % tile_size, row / tile_size);
            while (box.hi[2] < tile_size && holds_slab(bits, box, box.hi[2])) ++box.hi[2];
            bits.clear(box);
            boxes.push_back(box.relative_to({-origin[0], -origin[1], -origin[2]}));
        }
    }
    return boxes;
}

void give_blocked(const LayerCells& walk, std::span<const VoxelBox> boxes) {
    for (const VoxelBox& box : boxes) {
        if (walk.take_blocked && box.overlaps(walk.window)) walk.take_blocked(box.clipped(walk.window));
    }
}

void give_free(const LayerCells& walk, const VoxelBox& box, std::uint32_t material) {
    if (box.overlaps(walk.window)) walk.take_free({box.clipped(walk.window), material});
}

void walk_tile(const LayerCells& walk, const VoxelBox& node, std::span<const VoxelBox> space) {
    TileBits covered;
    for (const VoxelBox& piece : space) covered.set(piece.relative_to(node.lo));
    TileBits blocked = covered;
    std::map<std::uint32_t, TileBits> free;
    visit_free_boxes(walk, node, space, [&](const VoxelBox& box, const detail::BoxRef& ref) {
        blocked.clear(box.relative_to(node.lo));
        if (walk.take_free) free[walk.paint(ref)].set(box.relative_to(node.lo));
    });
    if (walk.layer > 0) fill_nodes(blocked, walk.layer);
    blocked &= covered;
    for (auto& [material, bits] : free) {
        for (std::size_t row = 0; row < bits.rows().size(); ++row) bits.rows()[row] &= ~blocked.rows()[row];
        for (const VoxelBox& box : take_boxes(bits, node.lo)) give_free(walk, box, material);
    }
    if (walk.take_blocked) give_blocked(walk, take_boxes(blocked, node.lo));
}

/// For a node that is wholly free, wholly blocked, or of the layer itself.
void walk_whole_node(const LayerCells& walk, const VoxelBox& node, std::span<const VoxelBox> space, bool open) {
    double blocked = 0;
    for (const VoxelBox& piece : space) blocked += piece.volume();
    visit_free_boxes(walk, node, space, [&](const VoxelBox& box, const detail::BoxRef&) { blocked -= box.volume(); });
    if (!open && blocked > 0) {
        give_blocked(walk, space);
    } else if (walk.take_free) {
        visit_free_boxes(walk, node, space, [&](const VoxelBox& box, const detail::BoxRef& ref) {
            give_free(walk, box, walk.paint(ref));
        });
    }
}

void walk_node(const LayerCells& walk, const Voxel& origin, int shift, std::span<const VoxelBox> around) {
    const VoxelBox node = VoxelBox::cube(origin, 1 << shift);
    std::vector<VoxelBox> space;
    for (const VoxelBox& piece : around) {
        if (piece.overlaps(node)) space.push_back(piece.clipped(node));
    }
    const VoxelBox hull = detail::hull_of(space);
    if (!hull.overlaps(walk.window)) return;
    bool solid = true;
    bool open = false;
    walk.cells.for_each_in(hull, [&](detail::Slot slot) {
        const detail::Cell& cell = walk.cells[slot];
        solid = false;
        open = open || (!cell.tile && cell.node().clipped(hull) == hull);
    });
    if (solid || open || shift == walk.layer) {
        walk_whole_node(walk, hull, space, open);
    } else if (shift == detail::tile_shift) {
        walk_tile(walk, node, space);
    } else {
        for (int octant = 0; octant < 8; ++octant) {
            walk_node(walk, detail::octant_origin(origin, shift, octant), shift - 1, space);
        }
    }
}

}  // namespace

void walk_layer(const LayerCells& walk, std::span<const VoxelBox> space) {
    walk_node(walk, detail::root_origin, detail::root_shift, space);
}

}  // namespace nav::tools
