#pragma once

#include <span>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// Finds the neighbours of the `added` cells, and finds them again for every cell beside those or a `vacated` node.
void connect_cells(CellMap& cells, std::span<const Slot> added, std::span<const VoxelBox> vacated);

}  // namespace nav::detail
