#pragma once

#include "query/nearest/occluders.h"

namespace nav::detail {

/// Says what one point sees past the collision triangles and the obstacles. Questions mostly concern places near those
/// before, so it first tries the last few shadows that answered one. Points are in lattice units.
class Viewpoint {
public:
    /// `world` must outlive this object, and each of its chunks must have collision triangles.
    Viewpoint(const WorldState& world, const Vec3& eye) : eye_(eye), occluders_(world, eye) {}

    bool sees(const Vec3& point);

    // These two answer true only with a proof, so false means "not known".
    bool sees_all_of(const Slab& slab);
    [[nodiscard]] bool sees_none_of(const Slab& slab) const;

private:
    void remember(const Shadow& shadow);

    Vec3 eye_;
    Occluders occluders_;
    /// The latest comes first.
    std::vector<Shadow> recent_;
};

}  // namespace nav::detail
