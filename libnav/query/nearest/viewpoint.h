#pragma once

#include "geometry/distance.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// Says what one point sees past the collision triangles and the obstacles. It remembers the triangles that last got
/// in its way, because they mostly hide the next point too. Points are in lattice units.
class Viewpoint {
public:
    /// `world` must outlive this object, and each of its chunks must have collision triangles.
    Viewpoint(const WorldState& world, const Vec3& eye);

    bool sees(const Vec3& point);

    // These two answer true only with a proof, so false means "not known".
    bool sees_all_of(const Bounds& box);
    [[nodiscard]] bool sees_none_of(const Bounds& box) const;

private:
    /// The space that one triangle hides: behind its plane, and within the three planes through the eye and its edges.
    class Shadow {
    public:
        /// Returns nothing for a triangle that is seen edge on. Here and below, points are relative to the eye.
        static std::optional<Shadow> of(const Triangle& triangle);

        [[nodiscard]] bool holds(const Bounds& box) const;
        [[nodiscard]] bool may_touch(const Bounds& box) const;

    private:
        /// The normals point into the shadow. The first plane is `depth_` from the eye, in units of its normal.
        std::array<Vec3, 4> normals_;
        double depth_ = 0;
        Bounds triangle_;
    };

    template <class Wanted, class Casts>
    bool find_shadow(const Wanted& wanted, const Casts& casts);
    [[nodiscard]] Bounds relative(const Bounds& box) const { return {box.min - eye_, box.max - eye_}; }

    const WorldState* world_;
    Vec3 eye_;
    std::vector<const PlacedObstacle*> obstacles_;
    std::vector<Shadow> recent_;
    std::size_t oldest_ = 0;
};

}  // namespace nav::detail
