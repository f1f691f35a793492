#pragma once

#include "world/graph/area_map.h"

namespace nav::detail {

/// Gives a cell its areas, splitting its boxes and regions at their borders. The cell must not be connected to its
/// neighbours yet. `pieces` are the pieces of the area map that overlap it.
void apply_areas(std::span<const AreaMap::Piece> pieces, Cell& cell);

}  // namespace nav::detail
