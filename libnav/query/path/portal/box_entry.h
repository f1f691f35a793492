#pragma once

#include "query/path/portal/refraction.h"
#include "world/graph/cell.h"

namespace nav::detail {

/// Between equal rates, the straight line held to the portal is nearly as good as the best point, and far quicker.
inline Vec3 crossing_point(const Bounds& portal, int across, const Vec3& a, double before, const Vec3& b,
                           double after) {
    if (before != after) return refraction_point(portal, across, a, before, b, after);
    const double height = std::abs(a[across] - portal.min[across]);
    return nearest_in(portal, lerp(a, b, height / (height + std::abs(b[across] - portal.min[across]) + 1e-9)));
}

/// A way into a box. It keeps the step before, so that its point in the portal can be chosen again for each way on.
struct BoxEntry {
    /// A point on a way, and the cost so far.
    struct Mark {
        Vec3 at;
        double cost = 0;
    };

    BoxRef box;
    AreaId area = 0;
    Mark mark;
    /// The way comes straight from `before`, at `rate_before`, through `portal`; unless that has no axis.
    Mark before;
    double rate_before = 1;
    double toll = 0;
    Bounds portal;
    int across = -1;

    /// Where, and at what cost, the way best enters the box to go on to a point in it, at the box's `rate`.
    [[nodiscard]] Mark towards(const Vec3& point, double rate) const {
        return across < 0 ? mark : mark_at(crossing_point(portal, across, before.at, rate_before, point, rate));
    }

    [[nodiscard]] double cost_to(const Vec3& point, double rate) const {
        const Mark best = towards(point, rate);
        return best.cost + rate * distance(best.at, point);
    }

    /// Chooses the points at which the way enters the box of `previous` and then this one, to go on to `aim`.
    [[nodiscard]] BoxEntry steered(const BoxEntry& previous, const Vec3& aim, double rate_after) const {
        BoxEntry entry = *this;
        Vec3 from = previous.mark.at;
        Vec3 at = crossing_point(portal, across, from, rate_before, aim, rate_after);
        entry.before = previous.towards(at, rate_before);
        // The two points pull at each other.
        for (int round = 0; round < 2 && distance(entry.before.at, from) > 1; ++round) {
            from = entry.before.at;
            at = crossing_point(portal, across, from, rate_before, aim, rate_after);
            entry.before = previous.towards(at, rate_before);
        }
        entry.mark = entry.mark_at(at);
        return entry;
    }

    [[nodiscard]] Mark mark_at(const Vec3& at) const {
        return {at, before.cost + rate_before * distance(before.at, at) + toll};
    }
};

}  // namespace nav::detail
