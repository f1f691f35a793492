// Random obstacles of every shape, each with triangles or a distance that the tests work out by themselves.
#pragma once

#include <cmath>

#include "nav/obstacle.h"
#include "support/reference.h"
#include "support/scenes.h"

namespace nav::test {

struct TrueShape {
    Obstacle obstacle;
    /// A capsule has its axis here, as a triangle with no area.
    Triangles triangles;

    [[nodiscard]] double clearance(std::span<const Vec3> points) const {
        return clearance_of(points, triangles, 100) - obstacle.radius;
    }
};

inline TrueShape random_shape(Random& random, const Vec3& at, double size, std::size_t kind) {
    const Turn turn{at, random.direction(), random.between(0, 6)};
    const Vec3 axis = turn.axis * std::sin(turn.angle / 2);
    const Rotation rotation = Rotation::quaternion(axis.x, axis.y, axis.z, std::cos(turn.angle / 2));
    if (kind == 0) {
        const Vec3 half = random.point_in({{0, 0.2, 0.2}, {size / 4, size, size}});
        Triangles box;
        add_box(box, {at - half, at + half});
        return {Obstacle::turned_box({at - half, at + half}, rotation), turn(box)};
    }
    if (kind == 1) {
        const Vec3 end = at + random.direction() * random.between(0, 2 * size);
        return {Obstacle::capsule(at, end, random.between(0, size / 4)), {{at, end, end}}};
    }
    const Triangles own = random_soup(random, Bounds{{}, {}}.grown(size / 4), 12, size / 2);
    Triangles doubled = own;
    for (auto& [a, b, c] : doubled) std::tie(a, b, c) = std::tuple(a * 2, b * 2, c * 2);
    return {Obstacle::surface(ObstacleMesh(own, "soup"), at, rotation, {2, 2, 2}), turn(moved(doubled, at))};
}

}  // namespace nav::test
