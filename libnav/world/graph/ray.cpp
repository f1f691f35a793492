#include "world/graph/ray.h"

#include "world/graph/ray_walk.h"

namespace nav::detail {
namespace {

enum class Passage : std::uint8_t { obstructed, ended, left };

/// Walks to the end of the current node, whose grandchildren have 2^Shift voxels a side. Whenever no grandchild
/// between here and the exit holds a blocked voxel, it gets there in one step.
template <int Shift>
Passage pass_node(const TileOctree& octree, const OctreeMasks& masks, std::size_t first_child, const Voxel& limit,
                  RayWalk& walk) {
    const Voxel corner = walk.far_corner(Shift + 2, limit);
    const RayWalk::Exit exit = walk.exit_of(corner);
    do {
        if ((walk.between_here_and(exit.last, Shift) & (masks.mixed | masks.solid)) == 0) {
            return walk.take(exit) ? Passage::left : Passage::ended;
        }
        const std::uint64_t here = walk.here(Shift);
        if ((here & masks.solid) != 0) return Passage::obstructed;
        Passage passage = Passage::left;
        const std::size_t child = first_child + std::popcount(masks.mixed & (here - 1));
        if ((here & masks.mixed) == 0) {
            if (!walk.take(walk.exit_of(walk.far_corner(Shift, limit)))) passage = Passage::ended;
        } else if constexpr (Shift > 0) {
            const OctreeMasks below = Shift == 4 ? octree.bricks[child] : OctreeMasks{0, octree.leaves[child]};
            passage = pass_node<Shift - 2>(octree, below, Shift == 4 ? octree.first_leaf[child] : 0, limit, walk);
        }
        if (passage != Passage::left) return passage;
    } while (!walk.is_past(corner));
    return Passage::left;
}

Passage pass_tile(const Cell& cell, RayWalk& walk) {
    const VoxelBox extent = cell.tile->extent.at(cell.origin);
    if (!walk.is_in(extent)) return Passage::obstructed;
    return pass_node<4>(cell.tile->octree, cell.tile->octree.root, 0, walk.far_corner(extent), walk);
}

Passage pass_open(const Cell& cell, RayWalk& walk) {
    for (const VoxelBox& box : cell.open_boxes) {
        if (walk.is_in(box)) return walk.take(walk.exit_of(walk.far_corner(box))) ? Passage::left : Passage::ended;
    }
    return Passage::obstructed;
}

}  // namespace

std::optional<double> first_obstruction(const CellMap& cells, const Vec3& from, const Vec3& to) {
    RayWalk walk(from, to);
    Slot slot = cells.find(walk.voxel());
    while (slot != no_slot) {
        const Cell& cell = cells[slot];
        const Voxel corner = walk.far_corner(cell.shift);
        const Passage passage = cell.tile ? pass_tile(cell, walk) : pass_open(cell, walk);
        if (passage == Passage::ended) return std::nullopt;
        if (passage == Passage::obstructed) {
            // The ray may only have passed to another cell of the same node.
            if (!cell.shares_node || cells.find(walk.voxel()) == slot) break;
            slot = cells.find(walk.voxel());
            continue;
        }
        if (!walk.is_past(corner)) continue;
        slot = cell.beyond[walk.face()];
        if (slot == no_slot) slot = cells.find(walk.voxel());
    }
    return walk.fraction();
}

}  // namespace nav::detail
