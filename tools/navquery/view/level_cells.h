#pragma once

#include "common/json/json.h"
#include "nav/world.h"

namespace nav::tools {

/// An agent with more tiles than this loses its finest layer, and another for each four times as many.
constexpr std::size_t most_viewed_tiles = 1024;

struct PackedCells {
    Json json;
    /// Nodes of fewer than 2^finest_layer voxels a side are left out, and so are search boxes between larger nodes'
    /// corners.
    int finest_layer = 0;
};

/// Packs one agent's blocked space, free space and search boxes in `within`. Throws `Failure`.
PackedCells pack_cells(const Snapshot& world, const Bounds& within);

}  // namespace nav::tools
