#pragma once

#include "nav/obstacle.h"
#include "navquery/export/model.h"

namespace nav::tools {

/// Returns the surface of an obstacle, facing outwards. A round shape's corners lie on its true surface.
std::vector<Triangle> obstacle_triangles(const Obstacle& obstacle, double voxel_size);

}  // namespace nav::tools
