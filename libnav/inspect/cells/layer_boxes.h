#pragma once

#include <functional>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// A box of blocked or free voxels, made of octree nodes of one layer.
struct LayerBox {
    VoxelBox voxels;
    int layer = 0;
    /// The cell and its region that hold a free box. A blocked box has `no_slot`.
    Slot slot = no_slot;
    std::uint32_t region = 0;
};

/// A request for blocked or free space at one layer of the octree.
struct LayerRequest {
    const CellMap& cells;
    bool blocked = false;
    int layer = 0;
    /// Boxes are cut to this window, which does not change whether a node counts as blocked.
    VoxelBox window;
    std::function<void(const LayerBox&)> visit;
};

/// Visits disjoint boxes. `space` must be disjoint boxes within the loaded volumes, and a node counts as blocked if its
/// part of `space` has a blocked voxel.
void for_each_layer_box(const LayerRequest& request, std::span<const VoxelBox> space);

}  // namespace nav::detail
