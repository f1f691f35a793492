#pragma once

#include "search/sight.h"

namespace nav::detail {

/// Shortens a path by sliding its bends along the edges that they go round. Tightening cannot, where a portal ends
/// before its edge does. Every move is tested by sight. In lattice units.
void slide_bends(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees);

}  // namespace nav::detail
