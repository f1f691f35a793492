#pragma once

#include "navquery/export/outer_faces.h"
#include "world/graph/cell_map.h"

namespace nav::tools {

/// Some space, seen at one layer of the octree: a node is blocked if its part of that space has a blocked voxel.
struct LayerCells {
    const detail::CellMap& cells;
    int layer = 0;
    /// Only what lies in here is given. That changes no node's state.
    detail::VoxelBox window;
    /// The material of a box of free space.
    std::function<std::uint32_t(const detail::BoxRef&)> paint;
    // They take disjoint boxes. One that is unset is not worked out.
    std::function<void(const detail::VoxelBox&)> take_blocked;
    std::function<void(const PaintedBox&)> take_free;
};

/// `space` is disjoint boxes within the loaded volumes.
void walk_layer(const LayerCells& walk, std::span<const detail::VoxelBox> space);

}  // namespace nav::tools
