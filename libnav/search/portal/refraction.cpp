#include "search/portal/refraction.h"

#include "core/distance.h"

namespace nav::detail {
namespace {

/// The cheapest point of the line from `p` to `q`. The cost is convex along it, so halving finds where it is level.
Vec3 cheapest_between(const Vec3& p, const Vec3& q, const Vec3& a, double before, const Vec3& b, double after) {
    const Vec3 along = q - p;
    if (before == after) {
        const double squared = dot(along, along) + 1e-300;
        const double foot_a = dot(a - p, along) / squared;
        const double foot_b = dot(b - p, along) / squared;
        const double from_a = distance(a, lerp(p, q, foot_a));
        const double share = from_a / (from_a + distance(b, lerp(p, q, foot_b)) + 1e-300);
        return lerp(p, q, std::clamp(foot_a + (foot_b - foot_a) * share, 0.0, 1.0));
    }
    double low = 0;
    double high = 1;
    for (const double span = length(along); (high - low) * span > 1.0 / 32;) {
        const double middle = (low + high) / 2;
        const Vec3 at = lerp(p, q, middle);
        const double slope =
            before * dot(at - a, along) * distance(at, b) + after * dot(at - b, along) * distance(at, a);
        (slope > 0 ? high : low) = middle;
    }
    return low == 0 ? p : lerp(p, q, high);
}

}  // namespace

Vec3 refraction_point(const Bounds& opening, int across, const Vec3& a, double before, const Vec3& b, double after) {
    Vec3 foot_a = a;
    Vec3 foot_b = b;
    foot_a[across] = foot_b[across] = opening.min[across];
    const Vec3 unbounded = cheapest_between(foot_a, foot_b, a, before, b, after);
    const Vec3 held = nearest_in(opening, unbounded);

    // Otherwise the best point is on an edge beyond which that one lies.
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
