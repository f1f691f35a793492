#pragma once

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

    /// Applies `inner` first.
    friend Transform operator*(const Transform& outer, const Transform& inner) {
        return {outer.direction(inner.x), outer.direction(inner.y), outer.direction(inner.z),
                outer.point(inner.origin)};
    }
    friend bool operator==(const Transform&, const Transform&) = default;
};

}  // namespace nav::detail
