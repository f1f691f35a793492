#pragma once

#include "nav/geometry.h"

namespace nav::detail {

/// The point of a rectangle, flat along `across`, by which the way from `a` to `b` is cheapest, when flying costs
/// `before` up to it and `after` from there: Snell's law, held to the rectangle.
Vec3 refraction_point(const Bounds& opening, int across, const Vec3& a, double before, const Vec3& b, double after);

}  // namespace nav::detail
