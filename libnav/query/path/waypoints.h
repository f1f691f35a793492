#pragma once

#include "query/graph/route.h"

// Abstract paths and their legs.

namespace nav::detail {

/// The ends of a route's legs, and the points between at which it enters a tile.
void pick_waypoints(const Travel& travel, const Route& route, Route& waypoints);

/// The answer for a leg that is one of `transitions`, if that still works.
std::optional<Path> transition_leg(const WorldState& world, std::span<const PathTransition> transitions,
                                   std::size_t leg);

/// The start medium holds for the first leg only.
PathOptions options_for_leg(PathOptions options, std::size_t leg);

}  // namespace nav::detail
