#pragma once

#include <span>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// Works out the links of the `added` cells, and anew those of every cell beside them or beside a `vacated` node.
void link_cells(CellMap& cells, std::span<const Slot> added, std::span<const VoxelBox> vacated);

}  // namespace nav::detail
