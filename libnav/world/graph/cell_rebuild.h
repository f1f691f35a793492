#pragma once

#include <span>

#include "world/graph/world_state.h"

namespace nav::detail {

/// Brings the world's cells up to date with its chunks, areas and obstacles: space is free where some chunk covers it
/// and nothing blocks it. Only cells that overlap `changed` are made anew, and their neighbours relinked; the rest stay
/// shared with the world that this one is a copy of. Slots aside, the result does not depend on what was there before.
CellChanges rebuild_cells(WorldState& world, std::span<const VoxelBox> changed);

}  // namespace nav::detail
