#pragma once

#include "geometry/distance.h"
#include "world/graph/place.h"

namespace nav::detail {

/// The place where a flow field's route leaves a box: a portal with `inset` taken off its edges, or a single point.
/// Coordinates are in lattice units.
struct FlowPortal {
    Bounds opening;
    /// The axis along which a portal is flat, or -1 for a point.
    int across = -1;
    /// A vector of length `inset`, in the direction in which the portal is passed.
    Vec3 step;

    static FlowPortal at(const Vec3& point) { return {{point, point}}; }
    /// The boxes must share a face.
    static FlowPortal between(const VoxelBox& from, const VoxelBox& to);

    /// These two move a point of the opening into the box that is left, and into the box that is entered.
    [[nodiscard]] Vec3 before(const Vec3& point) const { return point - step; }
    [[nodiscard]] Vec3 behind(const Vec3& point) const { return point + step; }

    /// Returns the point of the opening through which the route from `a` to `b` is shortest.
    [[nodiscard]] Vec3 crossing(const Vec3& a, const Vec3& b) const;
    /// Returns about the cheapest such point, given the cost multipliers before and after the portal.
    [[nodiscard]] Vec3 crossing(const Vec3& a, double multiplier_a, const Vec3& b, double multiplier_b) const;
    /// Whether a point of the opening lies on an edge that runs along `axis`.
    [[nodiscard]] bool on_edge_along(int axis, const Vec3& point) const;
};

}  // namespace nav::detail
