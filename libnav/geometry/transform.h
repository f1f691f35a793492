#pragma once

#include <algorithm>

#include "nav/geometry.h"

namespace nav::detail {

/// An affine map, given by where it takes the three axes and the origin.
struct Transform {
    Vec3 x{1, 0, 0};
    Vec3 y{0, 1, 0};
    Vec3 z{0, 0, 1};
    Vec3 origin;

    [[nodiscard]] Vec3 direction(const Vec3& v) const { return x * v.x + y * v.y + z * v.z; }
    [[nodiscard]] Vec3 point(const Vec3& p) const { return direction(p) + origin; }
    [[nodiscard]] bool mirrors() const { return dot(cross(x, y), z) < 0; }

    /// The product applies `inner` first.
    friend Transform operator*(const Transform& outer, const Transform& inner) {
        return {outer.direction(inner.x), outer.direction(inner.y), outer.direction(inner.z),
                outer.point(inner.origin)};
    }
    friend bool operator==(const Transform&, const Transform&) = default;
};

inline Transform scaling(const Vec3& by) {
    return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}};
}

/// The result is not finite for a transform that flattens space.
inline Transform inverse_of(const Transform& t) {
    const double determinant = dot(cross(t.x, t.y), t.z);
    const Vec3 a = cross(t.y, t.z) / determinant;
    const Vec3 b = cross(t.z, t.x) / determinant;
    const Vec3 c = cross(t.x, t.y) / determinant;
    return {
        {a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {-dot(a, t.origin), -dot(b, t.origin), -dot(c, t.origin)}};
}

/// Returns the bounds of a transformed box. They hold `transform.point` of every point of `box`, even after rounding.
inline Bounds box_around(const Bounds& box, const Transform& transform) {
    Bounds around;
    if (box.empty()) return around;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 row{transform.x[axis], transform.y[axis], transform.z[axis]};
        const Vec3 one{row.x * box.min.x, row.y * box.min.y, row.z * box.min.z};
        const Vec3 other{row.x * box.max.x, row.y * box.max.y, row.z * box.max.z};
        around.min[axis] =
            std::min(one.x, other.x) + std::min(one.y, other.y) + std::min(one.z, other.z) + transform.origin[axis];
        around.max[axis] =
            std::max(one.x, other.x) + std::max(one.y, other.y) + std::max(one.z, other.z) + transform.origin[axis];
    }
    return around;
}

}  // namespace nav::detail
