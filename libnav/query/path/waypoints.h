#pragma once

#include "query/graph/route.h"

// These functions make abstract paths and help to refine their legs.

namespace nav::detail {

/// Picks the ends of a route's legs, and the points between them at which it enters a tile.
void pick_waypoints(const Travel& travel, const Route& route, Route& waypoints);

/// Returns the answer for a leg that is one of `transitions`, if that transition still works.
std::optional<Path> transition_leg(const WorldState& world, std::span<const PathTransition> transitions,
                                   std::size_t leg);

/// Returns the options for one leg. The traveller's start medium applies to the first leg only.
PathOptions options_for_leg(PathOptions options, std::size_t leg);

}  // namespace nav::detail
