#include "support/scenes.h"

#include <fmt/format.h>

#include <cmath>

namespace nav {

std::ostream& operator<<(std::ostream& stream, const Vec3& v) {
    return stream << fmt::format("({}, {}, {})", v.x, v.y, v.z);
}

}  // namespace nav

namespace nav::test {
namespace {

int flat_axis(const Bounds& wall) {
    if (wall.min.x == wall.max.x) return 0;
    return wall.min.y == wall.max.y ? 1 : 2;
}

}  // namespace

std::uint64_t Random::next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

double Random::between(double low, double high) {
    return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
}

Vec3 Random::point_in(const Bounds& box) {
    return {between(box.min.x, box.max.x), between(box.min.y, box.max.y), between(box.min.z, box.max.z)};
}

Vec3 Random::direction() {
    for (;;) {
        const Vec3 v = point_in({{-1, -1, -1}, {1, 1, 1}});
        if (length(v) > 0.1 && length(v) <= 1) return v / length(v);
    }
}

void add_quad(Triangles& scene, const Vec3& corner, const Vec3& u, const Vec3& v) {
    scene.push_back({corner, corner + u, corner + u + v});
    scene.push_back({corner, corner + u + v, corner + v});
}

void add_wall(Triangles& scene, const Bounds& wall) {
    const int across = (flat_axis(wall) + 1) % 3;
    Vec3 second = wall.min;
    Vec3 fourth = wall.max;
    std::swap(second[across], fourth[across]);
    scene.push_back({wall.min, second, wall.max});
    scene.push_back({wall.min, wall.max, fourth});
}

void add_wall(Triangles& scene, const Bounds& wall, const Bounds& hole) {
    Bounds rest = wall;
    for (const int axis : {(flat_axis(wall) + 1) % 3, (flat_axis(wall) + 2) % 3}) {
        Bounds before = rest;
        Bounds after = rest;
        before.max[axis] = rest.min[axis] = std::max(rest.min[axis], hole.min[axis]);
        after.min[axis] = rest.max[axis] = std::min(rest.max[axis], hole.max[axis]);
        if (before.min[axis] < before.max[axis]) add_wall(scene, before);
        if (after.min[axis] < after.max[axis]) add_wall(scene, after);
    }
}

void add_box(Triangles& scene, const Bounds& box) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {box.min[axis], box.max[axis]}) {
            Bounds wall = box;
            wall.min[axis] = wall.max[axis] = side;
            add_wall(scene, wall);
        }
    }
}

Vec3 Turn::operator()(const Vec3& point) const {
    const Vec3 v = point - pivot;
    return pivot + v * std::cos(angle) + cross(axis, v) * std::sin(angle) +
           axis * (dot(axis, v) * (1 - std::cos(angle)));
}

Triangles Turn::operator()(Triangles scene) const {
    for (Triangle& t : scene) t = {(*this)(t.a), (*this)(t.b), (*this)(t.c)};
    return scene;
}

Triangles moved(Triangles scene, const Vec3& by) {
    for (Triangle& t : scene) t = {t.a + by, t.b + by, t.c + by};
    return scene;
}

Triangles random_soup(Random& random, const Bounds& box, int count, double size) {
    const auto on_grid = [](const Vec3& p) {
        return Vec3{std::round(p.x * 4), std::round(p.y * 4), std::round(p.z * 4)} / 4;
    };
    Triangles soup;
    for (int i = 0; i < count; ++i) {
        const Vec3 centre = random.point_in(box);
        const std::size_t kind = random.below(12);
        const Bounds around = Bounds{centre, centre}.grown(kind == 0 ? size / 200 : size / 2);
        Triangle t{random.point_in(around), random.point_in(around), random.point_in(around)};
        if (kind == 1) t.c = (t.a + t.b) / 2 + random.direction() * (size * 1e-6);
        if (kind == 2) t.c = t.b;
        if (kind == 3) t.c = t.b = t.a;
        if (kind >= 4 && kind <= 6) {
            const int flat = static_cast<int>(kind) - 4;
            t.b[flat] = t.c[flat] = t.a[flat];
            t.b[(flat + 1) % 3] = t.a[(flat + 1) % 3];
            t.c[(flat + 2) % 3] = t.a[(flat + 2) % 3];
            t = {on_grid(t.a), on_grid(t.b), on_grid(t.c)};
        }
        soup.push_back(t);
    }
    return soup;
}

}  // namespace nav::test
