#pragma once

#include <map>

#include "world/graph/world_state.h"

namespace nav::detail {

/// The space that is in one component of the old world and in one of the new.
struct CommonSpace {
    /// The count leaves out the slivers of tiles that did not change.
    double voxels = 0;
    VoxelBox hull;
    VoxelBox largest_box;

    void add(const CommonSpace& other);
};

/// Arrays of two hold the old world's entry and then the new one's.
struct SpaceComparison {
    /// The disjoint boxes that are free in only that world.
    std::array<std::vector<VoxelBox>, 2> only_in;
    /// The key is the two components.
    std::map<std::array<std::uint32_t, 2>, CommonSpace> common;
};

/// Compares the voxels of two worlds with one voxel size. A tile that they share is not opened.
SpaceComparison compare_space(const WorldState& before, const WorldState& after);

/// Groups boxes that touch, even at a corner. The group with the most voxels comes first.
std::vector<std::vector<VoxelBox>> touching_groups(const std::vector<VoxelBox>& boxes);

}  // namespace nav::detail
