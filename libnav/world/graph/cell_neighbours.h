#pragma once

#include "world/graph/components.h"

namespace nav::detail {

/// Gives the added cells their portals to other cells, and brings those of the cells beside a change up to date.
/// `vacated` are the nodes of the removed cells.
void connect_cells(CellMap& cells, const CellChanges& changes, std::span<const VoxelBox> vacated);

/// Returns for each box of a cell, sliver or not, its neighbours in other regions. The first call for a cell makes the
/// slivers of the tiles around it. Any thread may call it.
const OuterPortals& all_outer_portals(const CellMap& cells, Slot slot);

}  // namespace nav::detail
