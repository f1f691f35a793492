#include "query/nearest/viewpoint.h"

namespace nav::detail {
namespace {

constexpr std::size_t recent_shadows = 24;

}  // namespace

void Viewpoint::remember(const Shadow& shadow) {
    if (recent_.size() == recent_shadows) recent_.pop_back();
    recent_.insert(recent_.begin(), shadow);
}

bool Viewpoint::sees(const Vec3& point) {
    const Vec3 offset = point - eye_;
    if (std::ranges::any_of(recent_, [&](const Shadow& shadow) { return shadow.holds(offset); })) return false;
    return !occluders_.find(
        Shaft({offset, offset}),
        [&](const Shadow& shadow) {
            if (!shadow.holds(offset)) return false;
            remember(shadow);
            return true;
        },
        [&](const PlacedObstacle& obstacle) { return obstacle.solid().first_contact(point, eye_, 0).has_value(); });
}

bool Viewpoint::sees_all_of(const Slab& slab) {
    const Slab target = slab.moved(eye_ * -1);
    return !occluders_.find(
        Shaft(target.bounds()),
        [&](const Shadow& shadow) { return shadow.overlap(target).kind != Shadow::Overlap::Kind::none; },
        [](const PlacedObstacle&) { return true; });
}

/// The proof is one shadow that covers the slab, or two that share an edge, as those of a wall's two triangles do.
bool Viewpoint::sees_none_of(const Slab& slab) const {
    using Kind = Shadow::Overlap::Kind;
    const Slab target = slab.moved(eye_ * -1);
    const auto covers_beyond = [&](const Vec3& edge) {
        return std::ranges::any_of(recent_, [&](const Shadow& other) {
            if (!other.has_edge(edge)) return false;
            const Shadow::Overlap overlap = other.overlap(target);
            return overlap.kind == Kind::all_but_one_edge && *overlap.edge == edge;
        });
    };
    return std::ranges::any_of(recent_, [&](const Shadow& shadow) {
        if (!shadow.holds(target.centre)) return false;
        const auto [kind, edge] = shadow.overlap(target);
        return kind == Kind::all || (kind == Kind::all_but_one_edge && covers_beyond(*edge * -1));
    });
}

}  // namespace nav::detail
