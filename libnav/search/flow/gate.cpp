#include "search/flow/gate.h"

namespace nav::detail {
namespace {

/// The best point of the edge through `point`, which unfolding the two legs about that edge gives.
template <int Along>
Vec3 best_on_edge(const Bounds& opening, Vec3 point, const Vec3& a, const Vec3& b) {
    Vec3 to_a = a - point;
    Vec3 to_b = b - point;
    to_a[Along] = to_b[Along] = 0;
    const double share = length(to_a) / (length(to_a) + length(to_b) + 1e-300);
    point[Along] = std::min(std::max(a[Along] + (b[Along] - a[Along]) * share, opening.min[Along]), opening.max[Along]);
    return point;
}

template <int Across>
Vec3 shortest_crossing(const Bounds& opening, const Vec3& a, const Vec3& b) {
    constexpr int u = (Across + 1) % 3;
    constexpr int v = (Across + 2) % 3;
    const double height_a = std::abs(a[Across] - opening.min[Across]);
    const double height_b = std::abs(b[Across] - opening.min[Across]);
    const Vec3 straight = lerp(a, b, height_a / (height_a + height_b + 1e-300));
    const Vec3 held = nearest_in(opening, straight);
    if (held[u] == straight[u]) return held[v] == straight[v] ? held : best_on_edge<u>(opening, held, a, b);
    const Vec3 first = best_on_edge<v>(opening, held, a, b);
    if (held[v] == straight[v]) return first;
    const Vec3 second = best_on_edge<u>(opening, held, a, b);
    if (first == held || second == held) return first == held ? second : first;
    return distance(a, first) + distance(first, b) <= distance(a, second) + distance(second, b) ? first : second;
}

}  // namespace

FlowGate FlowGate::between(const VoxelBox& from, const VoxelBox& to) {
    const VoxelBox portal = from.clipped(to);
    const int across = portal.lo[0] == portal.hi[0] ? 0 : (portal.lo[1] == portal.hi[1] ? 1 : 2);
    FlowGate gate{bounds_of(portal).grown(-inset), across};
    gate.step[across] = from.hi[across] == portal.lo[across] ? inset : -inset;
    gate.opening.min[across] = gate.opening.max[across] = portal.lo[across];
    return gate;
}

Vec3 FlowGate::crossing(const Vec3& a, const Vec3& b) const {
    if (across < 0) return opening.min;
    if (across == 0) return shortest_crossing<0>(opening, a, b);
    return across == 1 ? shortest_crossing<1>(opening, a, b) : shortest_crossing<2>(opening, a, b);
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
