#pragma once

#include <array>

#include "core/lattice.h"
#include "nav/profile.h"

// A voxel is free when some axis separates its cube from a triangle by at least the keep-out distance. Each axis
// tried leaves a slab of voxels that it cannot prove free, and the voxels in all the slabs are blocked. The axes are
// the thirteen of the triangle-box overlap test (Akenine-Moeller, "Fast 3D Triangle-Box Overlap Testing", 2001), and
// further ones that round off the corners which the keep-out distance adds.

namespace nav::detail {

/// The voxels that the three lattice axes cannot prove free. Ties are exact here: exactly the keep-out distance is
/// free. `agent` has its voxel size filled in.
inline VoxelBox voxels_near(const Bounds& box, const AgentProfile& agent) {
    const Bounds grown = box.grown(agent.keep_out());
    VoxelBox near;
    for (int axis = 0; axis < 3; ++axis) {
        near.lo[axis] = floor_to_lattice(grown.min[axis] / agent.voxel_size);
        near.hi[axis] = ceil_to_lattice(grown.max[axis] / agent.voxel_size);
    }
    return near;
}

/// Voxel (x, y, z), counted from the corner of the box, is inside when low + s < x < high + s, where
/// s = per_y * y + per_z * z.
struct Slab {
    float low;
    float high;
    float per_y;
    float per_z;
};

/// The slabs of the oblique axes that cut into a box of voxels.
struct Slabs {
    static constexpr int capacity = 32;

    std::array<Slab, capacity> items;
    int count = 0;
};

/// Finds the slabs of `triangle` (world units) within `box` (lattice coordinates, at most a tile). Returns false when
/// one axis proves the whole box free.
bool find_slabs(const Triangle& triangle, const VoxelBox& box, const AgentProfile& agent, Slabs& slabs);

/// False only when no voxel of `box`, which may be of any size, is blocked by `triangle`.
bool may_block(const Triangle& triangle, const VoxelBox& box, const AgentProfile& agent);

}  // namespace nav::detail
