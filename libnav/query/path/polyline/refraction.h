#pragma once

#include <array>

#include "geometry/distance.h"

namespace nav::detail {

/// These index a point without a branch, which would often be mispredicted because the axis changes from portal to
/// portal.
inline constexpr std::array vec3_axes{&Vec3::x, &Vec3::y, &Vec3::z};

/// Returns the point of a rectangle, flat along `across`, through which the route from `a` to `b` is shortest.
inline Vec3 best_point(const Bounds& opening, int across, const Vec3& a, const Vec3& b) {
    const double plane = opening.min.*vec3_axes[across];
    const double before = std::abs(a.*vec3_axes[across] - plane);
    const double after = std::abs(b.*vec3_axes[across] - plane);
    Vec3 straight = lerp(a, b, before + after > 0 ? before / (before + after) : 0.5);
    straight.*vec3_axes[across] = plane;
    const Vec3 clamped = nearest_in(opening, straight);

    // The best point is on an edge that the straight line misses. Unfolding the two legs around it gives the place.
    Vec3 best = clamped;
    double shortest = Bounds::infinity;
    for (int side = 0; side < 3; ++side) {
        if (clamped.*vec3_axes[side] == straight.*vec3_axes[side]) continue;
        const int along = 3 - across - side;
        const auto square = [](double value) { return value * value; };
        const double from_a = std::sqrt(square(before) + square(a.*vec3_axes[side] - clamped.*vec3_axes[side]));
        const double from_b = std::sqrt(square(after) + square(b.*vec3_axes[side] - clamped.*vec3_axes[side]));
        Vec3 point = clamped;
        point.*vec3_axes[along] = std::clamp(
            a.*vec3_axes[along] + (b.*vec3_axes[along] - a.*vec3_axes[along]) * from_a / (from_a + from_b + 1e-300),
            opening.min.*vec3_axes[along], opening.max.*vec3_axes[along]);
        if (clamped.*vec3_axes[along] == straight.*vec3_axes[along]) return point;
        const double total = distance(a, point) + distance(point, b);
        if (total < shortest) {
            shortest = total;
            best = point;
        }
    }
    return best;
}

/// Returns the point of a rectangle, flat along `across`, through which the route from `a` to `b` is cheapest. The cost
/// multiplier is `before` up to that point and `after` from there. This is Snell's law, clamped to the rectangle.
Vec3 refraction_point(const Bounds& opening, int across, const Vec3& a, double before, const Vec3& b, double after);

}  // namespace nav::detail
