#include "navquery/view/obstacle_shapes.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "common/world/obstacle_json.h"

namespace nav::tools {
namespace {

Vec3 turned_by(const Rotation& rotation, Vec3 point) {
    const auto& [xyz, w] = rotation;
    if (w) return point + cross(xyz, cross(xyz, point) + point * *w) * (2 / (dot(xyz, xyz) + *w * *w));
    for (int axis = 0; axis < 3; ++axis) {
        const auto [cosine, sine] = cosine_and_sine(xyz[axis]);
        double& u = point[(axis + 1) % 3];
        double& v = point[(axis + 2) % 3];
        const double old_u = std::exchange(u, cosine * u - sine * v);
        v = sine * old_u + cosine * v;
    }
    return point;
}

}  // namespace

std::pair<double, double> cosine_and_sine(double degrees) {
    // The C library's last bit differs between systems, so this sums the Taylor series about the nearest quarter turn.
    const double within_turn = std::fmod(degrees, 360) + 360;
    const double quarters = std::round(within_turn / 90);
    const double angle = (within_turn - 90 * quarters) * (std::numbers::pi / 180);
    double cosine = 1;
    double sine = 1;
    for (int power = 18; power > 0; power -= 2) {
        cosine = 1 - cosine * angle * angle / (power * (power - 1));
        sine = 1 - sine * angle * angle / (power * (power + 1));
    }
    sine *= angle;
    for (int turn = 0; turn < static_cast<int>(quarters); ++turn) sine = std::exchange(cosine, -sine);
    return {cosine, sine};
}

ObstaclePose::ObstaclePose(const Obstacle& obstacle)
    : origin_((obstacle.bounds.min + obstacle.bounds.max) / 2),
      x_(turned_by(obstacle.rotation, {obstacle.scale.x, 0, 0})),
      y_(turned_by(obstacle.rotation, {0, obstacle.scale.y, 0})),
      z_(turned_by(obstacle.rotation, {0, 0, obstacle.scale.z})) {}

Json MeshTable::shape_json(const Obstacle& obstacle) {
    Json json = obstacle_json(obstacle);
    if (obstacle.shape != Obstacle::Shape::mesh) return json;
    const ObstacleMesh& mesh = obstacle.mesh;
    for (std::size_t number = 1;; ++number) {
        const std::string name = number == 1 ? mesh.name() : fmt::format("{} ({})", mesh.name(), number);
        const auto [entry, is_new] = meshes_.try_emplace(name, mesh);
        if (is_new) {
            Json::Array corners;
            for (const auto& [a, b, c] : mesh.triangles()) corners.insert(corners.end(), {a, b, c});
            new_meshes_.emplace_back(Json::Object{{"name", name}}).set("corners", std::move(corners));
        }
        if (entry->second != mesh) continue;
        json.set("mesh", name);
        return json;
    }
}

Json::Array MeshTable::take_new_meshes() {
    return std::exchange(new_meshes_, {});
}

}  // namespace nav::tools
