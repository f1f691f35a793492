#pragma once

#include "geometry/distance.h"

namespace nav::detail {

/// A box whose top and bottom may be tilted alike, so that it can fit closely around sloping ground.
struct Slab {
    Vec3 centre;
    /// Half of its length along each level axis, and half of its thickness along `up`.
    Vec3 half;
    /// The height that it gains for each unit along the level axes. It is 0 along `up`.
    Vec3 tilt{};
    int up = 0;

    static Slab of(const Bounds& box) { return {centre_of(box), (box.max - box.min) / 2}; }

    [[nodiscard]] Slab moved(const Vec3& offset) const { return {centre + offset, half, tilt, up}; }
    /// Returns the greatest dot product of `normal` with the offset of one of its points from its centre.
    [[nodiscard]] double reach_along(const Vec3& normal) const {
        const Vec3 n = normal + tilt * normal[up];
        return dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)}, half);
    }
    [[nodiscard]] Bounds bounds() const {
        Vec3 reach = half;
        reach[up] += std::abs(tilt.x) * half.x + std::abs(tilt.y) * half.y + std::abs(tilt.z) * half.z;
        return {centre - reach, centre + reach};
    }
    /// Returns the part that is within a box or, if they do not overlap, the side that faces the box. A tilted slab
    /// keeps its thickness.
    [[nodiscard]] Slab clipped(const Bounds& box) const {
        Slab part = *this;
        for (int axis = 0; axis < 3; ++axis) {
            if (axis == up && tilt != Vec3{}) continue;
            const double low = std::clamp(box.min[axis] - centre[axis], -half[axis], half[axis]);
            const double high = std::clamp(box.max[axis] - centre[axis], low, half[axis]);
            part.half[axis] = (high - low) / 2;
            part.centre[axis] += (high + low) / 2;
            part.centre[up] += tilt[axis] * (high + low) / 2;
        }
        return part;
    }
    /// Returns one of its points that is about as near to `point` as any.
    [[nodiscard]] Vec3 point_near(const Vec3& point) const { return clipped({point, point}).centre; }
    /// Returns a slab without tilt that holds both.
    [[nodiscard]] Slab joined(const Slab& other) const {
        Bounds both = bounds();
        both.add(other.bounds());
        return of(both);
    }
};

}  // namespace nav::detail
