#pragma once

#include "query/nearest/occluders.h"

namespace nav::detail {

/// Says what one point sees past the collision triangles and the obstacles. Questions mostly concern places near those
/// before, so it first tries the last few shadows that answered one. Points are in lattice units.
class Viewpoint {
public:
    /// `world` must outlive this object, and each of its chunks must have collision triangles. It forgets all that it
    /// has learnt whenever that takes more than about `most_bytes`.
    Viewpoint(const WorldState& world, const Vec3& eye, std::size_t most_bytes = std::size_t{32} << 20)
        : eye_(eye), most_bytes_(most_bytes), occluders_(world, eye) {}

    bool sees(const Vec3& point);

    // These two answer true only with a proof, so false means "not known".
    /// `suspect` is a hint at the shadow to try first, and may be stale. It receives the shadow that is in the way, or
    /// `no_shadow`.
    bool sees_all_of(const Slab& slab, ShadowId& suspect);
    /// The proof starts from a point of the slab near `hidden`. It is quickest if that is in fact hidden.
    bool sees_none_of(const Slab& slab, const Vec3& hidden);

    /// Guesses, with no search, whether a point of a slab is hidden. `suspect` is what `sees_all_of` gave for the slab.
    [[nodiscard]] bool seems_hidden(const Vec3& point, ShadowId suspect) const;

private:
    static constexpr ShadowId not_sought = no_shadow - 1;

    void limit_memory();
    template <class ByObstacle>
    bool find_blocker(const Vec3& offset, const ByObstacle& by_obstacle);
    ShadowId& neighbour_of(ShadowId shadow, std::size_t edge);
    ShadowId shadow_beyond(ShadowId shadow, std::size_t edge);
    bool sheet_hides(ShadowId first, const Slab& target);

    Vec3 eye_;
    std::size_t most_bytes_;
    Occluders occluders_;
    /// The latest comes first.
    std::vector<ShadowId> recent_;
    /// The shadow beyond each edge of each shadow.
    std::vector<std::array<ShadowId, 3>> neighbours_;
    std::vector<ShadowId> sheet_;
};

}  // namespace nav::detail
