// A change is looked at in one direction: from a world in which some space is free to one in which it is closed. What
// opened is what closed in the other direction. Each function throws `Failure` on a damaged collision file.
#pragma once

#include "inspect/diff/space_comparison.h"
#include "nav/diff.h"

namespace nav::detail {

/// A connected piece of space that closed.
struct Closure {
    std::vector<VoxelBox> boxes;
    VoxelBox hull;
    /// A sample of the voxels beside it that are free in both worlds.
    std::vector<Voxel> neighbours;
    SpaceChange described;
};

/// Groups the boxes that are no longer free in `closed`, and finds what blocks them. The largest comes first.
std::vector<Closure> find_closures(const WorldState& open, const WorldState& closed,
                                   const std::vector<VoxelBox>& boxes);

/// Returns the connections of `open` that `closed` lacks.
std::vector<ConnectionChange> find_lost_connections(const WorldState& open, const WorldState& closed,
                                                    const SpaceComparison& space, std::span<const Closure> closures);

/// Whether a point, in world units, is inside one object that `closed` has and `open` has not at that place.
bool inside_new_object(const WorldState& open, const WorldState& closed, const Vec3& point);

}  // namespace nav::detail
