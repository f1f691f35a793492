#include "query/flow/gate.h"

#include "query/path/portal/refraction.h"

namespace nav::detail {

FlowGate FlowGate::between(const VoxelBox& from, const VoxelBox& to) {
    const VoxelBox portal = from.clipped(to);
    const int across = portal.lo[0] == portal.hi[0] ? 0 : (portal.lo[1] == portal.hi[1] ? 1 : 2);
    FlowGate gate{bounds_of(portal).grown(-inset), across};
    gate.step[across] = from.hi[across] == portal.lo[across] ? inset : -inset;
    gate.opening.min[across] = gate.opening.max[across] = portal.lo[across];
    return gate;
}

Vec3 FlowGate::crossing(const Vec3& a, const Vec3& b) const {
    return across < 0 ? opening.min : best_point(opening, across, a, b);
}

Vec3 FlowGate::crossing(const Vec3& a, double rate_a, const Vec3& b, double rate_b) const {
    const Vec3 shortest = crossing(a, b);
    if (rate_a == rate_b || across < 0) return shortest;
    // Refraction draws the point towards the end on the dearer side. The cost is convex along that line.
    const Vec3 line = nearest_in(opening, rate_a > rate_b ? a : b) - shortest;
    Stretch range;
    for (int round = 0; round < 14; ++round) {
        const double middle = (range.from + range.to) / 2;
        const Vec3 at = shortest + line * middle;
        const double slope =
            rate_a * dot(at - a, line) * distance(at, b) + rate_b * dot(at - b, line) * distance(at, a);
        (slope > 0 ? range.to : range.from) = middle;
    }
    return nearest_in(opening, shortest + line * range.to);
}

bool FlowGate::on_edge_along(int axis, const Vec3& point) const {
    if (across < 0 || axis == across) return false;
    const int side = 3 - across - axis;
    return point[side] == opening.min[side] || point[side] == opening.max[side];
}

}  // namespace nav::detail
