#pragma once

#include <array>
#include <cstdint>

#include "geometry/distance.h"

namespace nav::detail {

/// Tests boxes against all the lines from an eye to a target box.
class Shaft {
public:
    Shaft(const Vec3& eye, const Bounds& target) : eye_(eye) {
        const auto inverse = [](double run) { return 1 / (run == 0 ? 1e-200 : run); };
        for (int axis = 0; axis < 3; ++axis) {
            per_low_[axis] = inverse(target.min[axis] - eye[axis]);
            per_high_[axis] = inverse(target.max[axis] - eye[axis]);
        }
        hull_ = target;
        hull_.add(eye);
    }

    [[nodiscard]] bool meets(const Bounds& box) const { return hull_.overlaps(box) && passes_through(box); }

private:
    /// At each share of the way, the lines fill a box. Every side of that box limits the shares at which it overlaps.
    [[nodiscard]] bool passes_through(const Bounds& box) const {
        double from = 0;
        double to = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = (box.max[axis] - eye_[axis]) * per_low_[axis];
            const double high = (box.min[axis] - eye_[axis]) * per_high_[axis];
            to = std::min({to, per_low_[axis] > 0 ? low : 1, per_high_[axis] > 0 ? 1 : high});
            from = std::max({from, per_low_[axis] > 0 ? 0 : low, per_high_[axis] > 0 ? high : 0});
        }
        return from <= to + 1e-9;
    }

    Vec3 eye_;
    Vec3 per_low_;
    Vec3 per_high_;
    Bounds hull_;
};

/// The space that one triangle hides from an eye: behind its plane, and within the three planes through the eye and its
/// edges. Points are relative to the eye, in lattice units.
class Shadow {
public:
    /// How a box lies in the shadow.
    struct Overlap {
        enum class Kind : std::uint8_t { none, some, all_but_one_edge, all };
        Kind kind = Kind::none;
        /// The inward normal of the one edge's plane that the box reaches over.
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
        shadow.bounds_ = bounds_of(triangle);
        return shadow;
    }

    /// The box around the triangle.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] bool holds(const Vec3& point) const {
        return dot(face_, point) >= depth_ && dot(edges_[0], point) >= 0 && dot(edges_[1], point) >= 0 &&
               dot(edges_[2], point) >= 0;
    }
    /// The box reaches `half` from `centre`. One that only passes near a corner of the shadow may count as `some`.
    [[nodiscard]] Overlap overlap(const Vec3& centre, const Vec3& half) const {
        const auto spread = [&](const Vec3& n) { return dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)}, half); };
        const double behind = dot(face_, centre) - depth_;
        if (behind < -spread(face_)) return {};
        Overlap found{behind >= spread(face_) ? Overlap::Kind::all : Overlap::Kind::some};
        for (const Vec3& edge : edges_) {
            const double inside = dot(edge, centre);
            if (inside < -spread(edge)) return {};
            if (inside >= spread(edge)) continue;
            found = {found.kind == Overlap::Kind::all ? Overlap::Kind::all_but_one_edge : Overlap::Kind::some, &edge};
        }
        return found;
    }

private:
    /// The normals point into the shadow. The face is `depth_` from the eye, in units of its normal.
    Vec3 face_;
    double depth_ = 0;
    std::array<Vec3, 3> edges_;
    Bounds bounds_;
};

}  // namespace nav::detail
