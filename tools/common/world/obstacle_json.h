#pragma once

#include "common/arguments/options.h"
#include "nav/edit.h"

// An obstacle is written {"min": P, "max": P}, {"centre": P, "radius": R} or {"voxel": P}.

namespace nav::tools {

/// Returns the keys of all three shapes.
Options obstacle_options();

// Each of these throws `Failure` unless the keys make exactly one valid shape.
Obstacle read_obstacle(const Arguments& arguments);
Obstacle obstacle_from_json(const Json& json);

Json obstacle_json(const Obstacle& obstacle);

}  // namespace nav::tools
