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
    /// Returns what it has within a box. A tilted slab is cut only along its level axes. The two must overlap.
    [[nodiscard]] Slab clipped(const Bounds& box) const {
        Slab part = *this;
        for (int axis = 0; axis < 3; ++axis) {
            if (axis == up && tilt != Vec3{}) continue;
            const double low = std::max(-half[axis], box.min[axis] - centre[axis]);
            const double high = std::max(low, std::min(half[axis], box.max[axis] - centre[axis]));
            part.half[axis] = (high - low) / 2;
            part.centre[axis] += (high + low) / 2;
            part.centre[up] += tilt[axis] * (high + low) / 2;
        }
        return part;
    }
    /// Returns a slab without tilt that holds both.
    [[nodiscard]] Slab joined(const Slab& other) const {
        Bounds both = bounds();
        both.add(other.bounds());
        return of(both);
    }
};

}  // namespace nav::detail
