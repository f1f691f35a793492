#pragma once

#include "world/graph/area_map.h"

namespace nav::detail {

/// Gives a cell that has no links yet its areas, splitting its boxes and regions at their borders. `pieces` are those
/// that overlap it.
void apply_areas(std::span<const AreaMap::Piece> pieces, Cell& cell);

}  // namespace nav::detail
