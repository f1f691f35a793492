#pragma once

#include <map>
#include <string>

#include "common/json/json.h"
#include "nav/obstacle.h"

// What pages, traces and exports need to draw obstacles.

namespace nav::tools {

/// Returns the cosine and the sine of an angle, with the same bits on every platform.
std::pair<double, double> cosine_and_sine(double degrees);

/// Takes points from an obstacle's own space to the world's. The origin is a box's centre, or a mesh's translation.
class ObstaclePose {
public:
    explicit ObstaclePose(const Obstacle& obstacle);

    [[nodiscard]] Vec3 point(const Vec3& own) const { return origin_ + x_ * own.x + y_ * own.y + z_ * own.z; }
    [[nodiscard]] bool mirrors() const { return dot(cross(x_, y_), z_) < 0; }

private:
    Vec3 origin_;
    Vec3 x_;
    Vec3 y_;
    Vec3 z_;
};

/// Writes obstacles so that each mesh is given once. Different meshes may share a name, so the later ones get a number.
class MeshTable {
public:
    /// Returns `obstacle_json`, with the name that the mesh has in this table.
    Json shape_json(const Obstacle& obstacle);
    /// Returns the `name` and `corners` of each mesh that was first used since the last call.
    Json::Array take_new_meshes();

private:
    std::map<std::string, ObstacleMesh> meshes_;
    Json::Array new_meshes_;
};

}  // namespace nav::tools
