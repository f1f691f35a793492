#pragma once

#include "inspect/blockage.h"
#include "query/graph/ends.h"

namespace nav::detail {

/// Finds the narrowest gap between the start's side and the goal's, or nothing when they are the same side. A side is
/// all the space that is joined to a place by free space and links, whatever its area. Among equally narrow gaps, the
/// result is one near the two places.
std::optional<Gap> find_gap(const WorldState& world, const Place& start, const Place& goal);

}  // namespace nav::detail
