#include "query/flow/flow_portal.h"

#include "query/path/polyline/refraction.h"
#include "voxel/boxes.h"

namespace nav::detail {

FlowPortal FlowPortal::between(const VoxelBox& from, const VoxelBox& to) {
    const VoxelBox face = from.clipped(to);
    const int across = flat_axis(face);
    FlowPortal portal{bounds_of(face).grown(-inset), across};
    portal.step[across] = from.hi[across] == face.lo[across] ? inset : -inset;
    portal.opening.min[across] = portal.opening.max[across] = face.lo[across];
    return portal;
}

Vec3 FlowPortal::crossing(const Vec3& a, const Vec3& b) const {
    return across < 0 ? opening.min : best_point(opening, across, a, b);
}

Vec3 FlowPortal::crossing(const Vec3& a, double multiplier_a, const Vec3& b, double multiplier_b) const {
    const Vec3 shortest = crossing(a, b);
    if (multiplier_a == multiplier_b || across < 0) return shortest;
    // Refraction draws the point towards the end on the high-cost side. The cost is convex along that line.
    const Vec3 line = nearest_in(opening, multiplier_a > multiplier_b ? a : b) - shortest;
    Stretch range;
    for (int round = 0; round < 14; ++round) {
        const double middle = (range.from + range.to) / 2;
        const Vec3 at = shortest + line * middle;
        const double slope =
            multiplier_a * dot(at - a, line) * distance(at, b) + multiplier_b * dot(at - b, line) * distance(at, a);
        (slope > 0 ? range.to : range.from) = middle;
    }
    return nearest_in(opening, shortest + line * range.to);
}

bool FlowPortal::on_edge_along(int axis, const Vec3& point) const {
    if (across < 0 || axis == across) return false;
    const int side = 3 - across - axis;
    return point[side] == opening.min[side] || point[side] == opening.max[side];
}

}  // namespace nav::detail
