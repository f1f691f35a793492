#pragma once

#include "query/path/polyline/refraction.h"
#include "world/graph/cell.h"

namespace nav::detail {

/// Returns where to cross a portal. Between equal multipliers, the straight line clamped to the portal is nearly as
/// good as the best point, and far quicker to find.
inline Vec3 crossing_point(const Bounds& portal, int across, const Vec3& a, double before, const Vec3& b,
                           double after) {
    if (before != after) return refraction_point(portal, across, a, before, b, after);
    const double height = std::abs(a[across] - portal.min[across]);
    return nearest_in(portal, lerp(a, b, height / (height + std::abs(b[across] - portal.min[across]) + 1e-9)));
}

/// How a route enters a box. It keeps the step before, so that the point in the portal can be chosen again for each
/// next step.
struct BoxEntry {
    /// A point on a route, and the cost so far.
    struct CostedPoint {
        Vec3 at;
        double cost = 0;
    };

    BoxRef box;
    AreaId area = 0;
    CostedPoint inside;
    /// The route comes straight from `before`, at `multiplier_before`, through `portal`. At the start or the far end of
    /// a link there is no such step, and `across` is -1.
    CostedPoint before;
    double multiplier_before = 1;
    double transition_cost = 0;
    Bounds portal;
    int across = -1;

    /// Returns where the route best enters the box to go on to `point` in it. `multiplier` is the box's.
    [[nodiscard]] CostedPoint towards(const Vec3& point, double multiplier) const {
        return across < 0 ? inside
                          : costed(crossing_point(portal, across, before.at, multiplier_before, point, multiplier));
    }

    [[nodiscard]] double cost_to(const Vec3& point, double multiplier) const {
        const CostedPoint best = towards(point, multiplier);
        return best.cost + multiplier * distance(best.at, point);
    }

    /// Chooses the points at which the route enters the box of `previous` and then this box, to go on to `aim`.
    [[nodiscard]] BoxEntry steered(const BoxEntry& previous, const Vec3& aim, double multiplier_after) const {
        BoxEntry entry = *this;
        Vec3 from = previous.inside.at;
        Vec3 at = crossing_point(portal, across, from, multiplier_before, aim, multiplier_after);
        entry.before = previous.towards(at, multiplier_before);
        // Each point depends on the other, so they are refined in turn.
        for (int round = 0; round < 2 && distance(entry.before.at, from) > 1; ++round) {
            from = entry.before.at;
            at = crossing_point(portal, across, from, multiplier_before, aim, multiplier_after);
            entry.before = previous.towards(at, multiplier_before);
        }
        entry.inside = entry.costed(at);
        return entry;
    }

    [[nodiscard]] CostedPoint costed(const Vec3& at) const {
        return {at, before.cost + multiplier_before * distance(before.at, at) + transition_cost};
    }
};

}  // namespace nav::detail
