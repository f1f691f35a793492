#pragma once

#include <array>
#include <cstdint>

#include "geometry/slab.h"

namespace nav::detail {

/// The space that one triangle hides from an eye: behind its plane, and within the three planes through the eye and its
/// edges. Points are relative to the eye, in lattice units.
class Shadow {
public:
    /// How a slab lies in the shadow.
    struct Overlap {
        enum class Kind : std::uint8_t { none, some, all_but_one_edge, all };
        Kind kind = Kind::none;
        /// The inward normal of the one edge's plane that the slab reaches over.
        const Vec3* edge = nullptr;
    };

    /// Returns nothing for a triangle that is seen edge on. So an eye may lie on a surface.
    static std::optional<Shadow> of(const Triangle& triangle) {
        constexpr double on_the_surface = 1e-4;
        const Vec3 normal = normal_of(triangle);
        const double depth = dot(normal, triangle.a);
        if (depth * depth <= on_the_surface * on_the_surface * dot(normal, normal)) return std::nullopt;
        const double side = depth > 0 ? 1 : -1;
        Shadow shadow;
        // Two triangles that share an edge get exactly opposite normals for it, so no line passes between them.
        shadow.edges_ = {cross(triangle.a, triangle.b) * side, cross(triangle.b, triangle.c) * side,
                         cross(triangle.c, triangle.a) * side};
        shadow.face_ = normal * side;
        shadow.depth_ = depth * side;
        return shadow;
    }

    [[nodiscard]] bool holds(const Vec3& point) const {
        return std::min({dot(face_, point) - depth_, dot(edges_[0], point), dot(edges_[1], point),
                         dot(edges_[2], point)}) >= 0;
    }
    /// `normal` is that of the plane through the eye and an edge, as `Overlap::edge` gives it.
    [[nodiscard]] bool has_edge(const Vec3& normal) const { return std::ranges::count(edges_, normal) > 0; }
    /// A slab that only passes near a corner of the shadow may count as `some`.
    [[nodiscard]] Overlap overlap(const Slab& slab) const {
        const double behind = dot(face_, slab.centre) - depth_;
        if (behind < -slab.reach_along(face_)) return {};
        Overlap found{behind >= slab.reach_along(face_) ? Overlap::Kind::all : Overlap::Kind::some};
        for (const Vec3& edge : edges_) {
            const double inside = dot(edge, slab.centre);
            const double reach = slab.reach_along(edge);
            if (inside < -reach) return {};
            if (inside >= reach) continue;
            found = {found.kind == Overlap::Kind::all ? Overlap::Kind::all_but_one_edge : Overlap::Kind::some, &edge};
        }
        return found;
    }

private:
    /// The normals point into the shadow. The face is `depth_` from the eye, in units of its normal.
    Vec3 face_;
    double depth_ = 0;
    std::array<Vec3, 3> edges_;
};

}  // namespace nav::detail
