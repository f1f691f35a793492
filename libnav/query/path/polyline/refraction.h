#pragma once

#include <array>

#include "geometry/distance.h"

namespace nav::detail {

/// These index a point without a branch, which would often be mispredicted because the axis changes from portal to
/// portal.
inline constexpr std::array vec3_axes{&Vec3::x, &Vec3::y, &Vec3::z};

/// Returns the point of a rectangle, flat along `across`, through which the route from `a` to `b` is shortest.
Vec3 best_point(const Bounds& opening, int across, const Vec3& a, const Vec3& b);

/// Returns the point of a rectangle, flat along `across`, through which the route from `a` to `b` is cheapest. The cost
/// multiplier is `before` up to that point and `after` from there. This is Snell's law, clamped to the rectangle.
Vec3 refraction_point(const Bounds& opening, int across, const Vec3& a, double before, const Vec3& b, double after);

}  // namespace nav::detail
