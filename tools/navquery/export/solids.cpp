#include "navquery/export/solids.h"

#include <cmath>

#include "navquery/view/obstacle_shapes.h"

namespace nav::tools {
namespace {

std::vector<Triangle> box_triangles(const Bounds& box) {
    Shapes shapes;
    add_box(shapes, box);
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c, d] : shapes.quads) triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}});
    return triangles;
}

/// A sphere is a capsule whose ends are the same.
std::vector<Triangle> capsule_triangles(const Vec3& from, const Vec3& to, double radius) {
    constexpr int degrees_per_face = 15;
    const Vec3 along = from == to ? Vec3{0, 1, 0} : (to - from) / distance(from, to);
    const Vec3 across = cross(along, std::abs(along.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    const Vec3 side = across / length(across);
    const Vec3 up = cross(along, side);
    std::vector<std::vector<Vec3>> rings;
    for (const auto& [centre, lowest] : {std::pair(from, -90), std::pair(to, 0)}) {
        for (int latitude = lowest; latitude <= lowest + 90; latitude += degrees_per_face) {
            const auto [width, height] = cosine_and_sine(latitude);
            std::vector<Vec3>& ring = rings.emplace_back();
            for (int longitude = 0; longitude <= 360; longitude += degrees_per_face) {
                const auto [cosine, sine] = cosine_and_sine(longitude);
                ring.push_back(centre + ((side * cosine + up * sine) * width + along * height) * radius);
            }
        }
    }
    std::vector<Triangle> triangles;
    const auto add = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        if (a != b && b != c && c != a) triangles.push_back({a, b, c});
    };
    for (std::size_t ring = 1; ring < rings.size(); ++ring) {
        for (std::size_t i = 1; i < rings[ring].size(); ++i) {
            add(rings[ring - 1][i - 1], rings[ring - 1][i], rings[ring][i]);
            add(rings[ring - 1][i - 1], rings[ring][i], rings[ring][i - 1]);
        }
    }
    return triangles;
}

std::vector<Triangle> posed_triangles(std::span<const Triangle> own, const ObstaclePose& pose) {
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c] : own) {
        triangles.push_back({pose.point(a), pose.point(pose.mirrors() ? c : b), pose.point(pose.mirrors() ? b : c)});
    }
    return triangles;
}

}  // namespace

std::vector<Triangle> obstacle_triangles(const Obstacle& obstacle, double voxel_size) {
    const auto& [min, max] = obstacle.bounds;
    switch (obstacle.shape) {
        case Obstacle::Shape::box:
            return posed_triangles(box_triangles({(min - max) / 2, (max - min) / 2}), ObstaclePose(obstacle));
        case Obstacle::Shape::sphere:
            return capsule_triangles(min, min, obstacle.radius);
        case Obstacle::Shape::capsule:
            return capsule_triangles(min, obstacle.end, obstacle.radius);
        case Obstacle::Shape::mesh:
            return posed_triangles(obstacle.mesh.triangles(), ObstaclePose(obstacle));
        case Obstacle::Shape::voxel:
            break;
    }
    const Vec3 at = min / voxel_size;
    const Vec3 voxel{std::floor(at.x), std::floor(at.y), std::floor(at.z)};
    return box_triangles({voxel * voxel_size, (voxel + Vec3{1, 1, 1}) * voxel_size});
}

}  // namespace nav::tools
