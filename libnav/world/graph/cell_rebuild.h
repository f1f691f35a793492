#pragma once

#include <span>

#include "world/graph/world_state.h"

namespace nav::detail {

/// Brings the world's cells up to date with its chunks, pieces, areas and obstacles: space is free where some chunk
/// covers it and nothing blocks it. Only cells that overlap `changed` are rebuilt, and their neighbours reconnected;
/// the rest stay shared with the previous snapshot. Except for slot numbers, the result does not depend on what was
/// there before.
CellChanges rebuild_cells(WorldState& world, std::span<const VoxelBox> changed);

}  // namespace nav::detail
