#pragma once

#include <span>

#include "nav/explain.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// For each component, whether it is on one side of what separates the ends.
using GapSide = std::vector<bool>;

/// Returns the places where only a walker's limits part the first side from the second, the nearest miss first. Each
/// has another cause or other blockers, and no `route_length`. The search sets out from `boxes`, which are on the first
/// side, and prefers places near the line between two points in lattice units. It gives up after `most_columns`. An
/// empty second side stands for the goal alone, where the bake has dropped that as unseeded.
std::vector<Gap> find_ground_gaps(const WorldState& world, const std::array<GapSide, 2>& sides,
                                  std::span<const VoxelBox> boxes, const Vec3& start, const Vec3& goal,
                                  std::size_t most_columns);

}  // namespace nav::detail
