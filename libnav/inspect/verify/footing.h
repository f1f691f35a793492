#pragma once

#include "nav/inspect.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// Tests against the collision triangles that a walker's feet are within a step of ground, all along a segment in world
/// units, and have ground below them. Ground that ends within a voxel of the feet counts as below them, because the
/// bake bridges cracks. Ground that is not below them must be within two voxels in plan, as the next stair is.
std::optional<Violation> check_footing(const WorldState& world, const Vec3& a, const Vec3& b);

}  // namespace nav::detail
