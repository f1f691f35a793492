#pragma once

#include <filesystem>
#include <functional>
#include "common/arguments/options.h"
#include "nav/edit.h"

// An obstacle is written {"min", "max", "rotate"}, {"centre", "radius"}, {"voxel"}, {"from", "to", "radius"} or
// {"mesh", "translate", "rotate", "scale"}.

namespace nav::tools {

/// Returns the mesh of a file, or throws `Failure`. Where there is no reader, a mesh is refused.
using MeshReader = std::function<ObstacleMesh(const std::filesystem::path&)>;

/// Returns the keys of all shapes.
Options obstacle_options();

// Each of these throws `Failure` unless the keys make exactly one valid shape.
Obstacle read_obstacle(const Arguments& arguments, const MeshReader& read_mesh = {});
Obstacle obstacle_from_json(const Json& json, const MeshReader& read_mesh = {});

Json obstacle_json(const Obstacle& obstacle);

}  // namespace nav::tools
