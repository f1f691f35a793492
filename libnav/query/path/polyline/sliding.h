#pragma once

#include "query/graph/route.h"
#include "query/graph/sight.h"

namespace nav::detail {

/// Makes a route cheaper by moving its bends and its changes of medium, which tightening holds to the portals that the
/// search happened to choose. Returns whether it moved any.
bool slide_over_borders(const Travel& travel, SightTest& sees, Route& route);

}  // namespace nav::detail
