#pragma once

#include "nav/inspect.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// Tests against the collision triangles that a walker's feet have ground within a step, all along a segment in world
/// units. Ground that ends within a voxel of the feet still counts, because the bake bridges cracks.
std::optional<Violation> check_footing(const WorldState& world, const Vec3& a, const Vec3& b);

}  // namespace nav::detail
