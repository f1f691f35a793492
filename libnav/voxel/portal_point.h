#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/lattice.h"

namespace nav::detail {

/// A point in lattice units, counted from an origin that is near enough for floats to be precise.
using LocalPoint = std::array<float, 3>;

inline LocalPoint local_point(const Voxel& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

inline float span_of(const LocalPoint& a, const LocalPoint& b) {
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    return std::sqrt(x * x + y * y + z * z);
}

/// Returns a point of the portal from `lo` to `hi` that keeps the path from `from` to `to` short: where the line
/// between them, or its mirror image, meets the portal's plane, clamped to the rectangle. The function has no branch,
/// so that loops over it vectorise.
inline LocalPoint portal_point(const LocalPoint& lo, const LocalPoint& hi, const LocalPoint& from,
                               const LocalPoint& to) {
    const auto height = [&](const LocalPoint& p) {
        const auto along = [&](int axis) {
            return (lo[axis] == hi[axis] ? 1.0F : 0.0F) * std::abs(p[axis] - lo[axis]);
        };
        return along(0) + along(1) + along(2);
    };
    const float before = height(from);
    const float share = before / (before + height(to) + 1e-6F);
    const auto held = [&](int axis) {
        const float on_line = from[axis] + share * (to[axis] - from[axis]);
        const float above = on_line > lo[axis] ? on_line : lo[axis];
        return above < hi[axis] ? above : hi[axis];
    };
    return {held(0), held(1), held(2)};
}

}  // namespace nav::detail
