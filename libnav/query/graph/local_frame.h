#pragma once

#include <limits>

#include "voxel/portal_point.h"

namespace nav::detail {

/// A route through portal points zigzags, and costs a few percent more than the final path. A heuristic that is scaled
/// to match keeps the search from flooding open space.
constexpr double portal_heuristic_scale = 1.1;

/// The estimate of a node that the search has not reached.
constexpr float unreached = std::numeric_limits<float>::infinity();

/// Converts to and from floats that count from the start's voxel, so that a search rounds alike wherever the level
/// lies.
class LocalFrame {
public:
    LocalFrame() = default;
    explicit LocalFrame(const Vec3& start) : origin_(voxel_at(start)) {}

    [[nodiscard]] LocalPoint local(const Voxel& v) const {
        return local_point({v[0] - origin_[0], v[1] - origin_[1], v[2] - origin_[2]});
    }
    [[nodiscard]] LocalPoint local(const Vec3& at) const {
        const Vec3 offset = at - corner_of(origin_);
        return {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)};
    }
    [[nodiscard]] Vec3 lattice(const LocalPoint& p) const { return corner_of(origin_) + Vec3{p[0], p[1], p[2]}; }

private:
    Voxel origin_{};
};

}  // namespace nav::detail
