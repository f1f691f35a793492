#pragma once

#include <span>
#include <vector>

#include "voxel/slabs.h"

namespace nav::detail {

/// Triangles in world units, to be rasterised for one agent.
struct TriangleSet {
    std::span<const Triangle> triangles;
    /// The agent must have its voxel size filled in.
    AgentProfile agent;
    /// For each triangle, its `voxels_near`.
    std::vector<VoxelBox> near;

    /// Appends to `near` for the next of `triangles`, whose bounds are `box`. Voxels outside `limit` are left out.
    void measure_next(const Bounds& box, const VoxelBox& limit) { near.push_back(voxels_near(box, agent, limit)); }
};

}  // namespace nav::detail
