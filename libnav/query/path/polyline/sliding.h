#pragma once

#include "query/graph/route.h"
#include "query/graph/sight.h"

namespace nav::detail {

/// Shortens a path by sliding its bends along the edges that they go round. Tightening cannot do that where a portal
/// ends before its edge does. Every move is tested by sight. Points are in lattice units.
void slide_bends(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees);

/// Makes a route cheaper by moving its bends and its changes of medium, which tightening holds to the portals that the
/// search happened to choose. Returns whether it moved any.
bool slide_over_borders(const Travel& travel, SightTest& sees, Route& route);

}  // namespace nav::detail
