#pragma once

#include "geometry/distance.h"
#include "world/graph/place.h"

namespace nav::detail {

/// Where a box is left: a portal less `inset` at its edges, or a single point. In lattice units.
struct FlowGate {
    Bounds opening;
    /// The axis along which a portal is flat, or -1 for a point.
    int across = -1;
    /// Of length `inset`, in the direction in which a portal is passed.
    Vec3 step;

    static FlowGate at(const Vec3& point) { return {{point, point}}; }
    /// The boxes must share a face.
    static FlowGate between(const VoxelBox& from, const VoxelBox& to);

    /// A point of the opening, moved into the box that is left, and into the one that is entered.
    [[nodiscard]] Vec3 before(const Vec3& point) const { return point - step; }
    [[nodiscard]] Vec3 behind(const Vec3& point) const { return point + step; }

    /// The point by which the way from `a` to `b` is shortest.
    [[nodiscard]] Vec3 crossing(const Vec3& a, const Vec3& b) const;
    /// The same, about, where flying costs `rate_a` up to the gate and `rate_b` after it.
    [[nodiscard]] Vec3 crossing(const Vec3& a, double rate_a, const Vec3& b, double rate_b) const;
    /// Whether a point of the opening lies on an edge that runs along `axis`.
    [[nodiscard]] bool on_edge_along(int axis, const Vec3& point) const;
};

/// The nearest point that keeps `inset` from the box's sides.
inline Vec3 well_within(const VoxelBox& box, const Vec3& point) {
    return nearest_in(bounds_of(box).grown(-inset), point);
}

}  // namespace nav::detail
