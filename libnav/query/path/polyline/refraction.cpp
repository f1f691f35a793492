#include "query/path/polyline/refraction.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Returns the cheapest point of the line from `p` to `q`. The cost is convex along it, so bisection finds the minimum.
Vec3 cheapest_between(const Vec3& p, const Vec3& q, const Vec3& a, double before, const Vec3& b, double after) {
    const double span = distance(p, q);
    if (span == 0) return p;
    // Each end has a foot on the line, and a squared height above it.
    const Vec3 along = (q - p) * (1 / span);
    const double foot_a = dot(a - p, along);
    const double foot_b = dot(b - p, along);
    const double height_a = std::max(0.0, dot(a - p, a - p) - foot_a * foot_a);
    const double height_b = std::max(0.0, dot(b - p, b - p) - foot_b * foot_b);
    const double share = std::sqrt(height_a) / (std::sqrt(height_a) + std::sqrt(height_b) + 1e-300);
    // Refraction draws the point away from that of the shortest route, towards the foot on the high-cost side.
    double shortest = std::clamp(foot_a + (foot_b - foot_a) * share, 0.0, span);
    double drawn = before == after ? shortest : std::clamp(before > after ? foot_a : foot_b, 0.0, span);
    while (std::abs(drawn - shortest) > 1.0 / 32) {
        const double middle = (drawn + shortest) / 2;
        const double run_a = (middle - foot_a) * (middle - foot_a);
        const double run_b = (middle - foot_b) * (middle - foot_b);
        const double pull = before * before * run_a * (run_b + height_b) - after * after * run_b * (run_a + height_a);
        const bool further = pull * (before - after) > 0;
        shortest = further ? middle : shortest;
        drawn = further ? drawn : middle;
    }
    return drawn == span ? q : p + along * drawn;
}

}  // namespace

Vec3 best_point(const Bounds& opening, int across, const Vec3& a, const Vec3& b) {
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

Vec3 refraction_point(const Bounds& opening, int across, const Vec3& a, double before, const Vec3& b, double after) {
    Vec3 foot_a = a;
    Vec3 foot_b = b;
    foot_a[across] = foot_b[across] = opening.min[across];
    const Vec3 unbounded = cheapest_between(foot_a, foot_b, a, before, b, after);
    const Vec3 held = nearest_in(opening, unbounded);

    // If the best point of the plane is outside the opening, the best point of the opening is on an edge that faces it.
    Vec3 best = held;
    double least = Bounds::infinity;
    for (int side = 0; side < 3; ++side) {
        if (side == across || held[side] == unbounded[side]) continue;
        Bounds edge = opening;
        edge.min[side] = edge.max[side] = held[side];
        const Vec3 point = cheapest_between(nearest_in(edge, a), nearest_in(edge, b), a, before, b, after);
        const double cost = before * distance(a, point) + after * distance(point, b);
        if (cost < least) best = nearest_in(edge, point);
        least = std::min(least, cost);
    }
    return best;
}

}  // namespace nav::detail
