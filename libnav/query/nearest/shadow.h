#pragma once

#include <algorithm>
#include <array>

#include "geometry/slab.h"

namespace nav::detail {

/// The space that one triangle hides from an eye: behind its plane, and within the three planes through the eye and its
/// edges. Points are relative to the eye, in lattice units. Edge `i` runs from corner `i` to the next.
class Shadow {
public:
    /// Returns nothing for a triangle that is seen edge on. So an eye may lie on a surface.
    static std::optional<Shadow> of(const Triangle& triangle) {
        constexpr double on_the_surface = 1e-4;
        const Vec3 normal = normal_of(triangle);
        const double depth = dot(normal, triangle.a);
        if (depth * depth <= on_the_surface * on_the_surface * dot(normal, normal)) return std::nullopt;
        // With the corners in this order, all four normals point into the shadow.
        return depth > 0 ? Shadow({triangle.a, triangle.b, triangle.c}, normal, depth)
                         : Shadow({triangle.a, triangle.c, triangle.b}, normal * -1, -depth);
    }

    [[nodiscard]] bool holds(const Vec3& point) const {
        return std::min({dot(face_, point) - depth_, dot(edges_[0], point), dot(edges_[1], point),
                         dot(edges_[2], point)}) >= 0;
    }
    /// Whether the shadow touches the slab. A slab that only passes near an edge of the triangle may count too.
    [[nodiscard]] bool may_touch(const Slab& slab) const {
        const auto reaches = [&](const Vec3& normal, double depth) {
            return dot(normal, slab.centre) + slab.reach_along(normal) >= depth;
        };
        return reaches(face_, depth_) && reaches(edges_[0], 0) && reaches(edges_[1], 0) && reaches(edges_[2], 0) &&
               !is_apart_from(slab);
    }
    /// Whether all of the slab is behind the triangle's plane.
    [[nodiscard]] bool is_in_front_of(const Slab& slab) const {
        return dot(face_, slab.centre) - slab.reach_along(face_) >= depth_;
    }
    /// Whether all of the slab is on the shadow's side of the plane through the eye and an edge.
    [[nodiscard]] bool encloses(std::size_t edge, const Slab& slab) const {
        return dot(edges_[edge], slab.centre) >= slab.reach_along(edges_[edge]);
    }

    [[nodiscard]] Vec3 middle_of(std::size_t edge) const { return lerp(corners_[edge], corner_after(edge), 0.5); }
    /// Returns the number that an edge has in `other`, if that has it and lies on its other side as the eye sees it.
    [[nodiscard]] std::optional<std::size_t> edge_in(const Shadow& other, std::size_t edge) const {
        for (std::size_t i = 0; i < 3; ++i) {
            if (other.corners_[i] == corner_after(edge) && other.corner_after(i) == corners_[edge]) return i;
        }
        return std::nullopt;
    }

private:
    Shadow(const std::array<Vec3, 3>& corners, const Vec3& face, double depth)
        : face_(face),
          depth_(depth),
          edges_{cross(corners[0], corners[1]), cross(corners[1], corners[2]), cross(corners[2], corners[0])},
          corners_(corners) {}

    /// Whether a side of the slab, or a plane along one of its edges, parts it from the shadow. The planes of the
    /// shadow itself cannot show that for a slab beside one of its corners.
    [[nodiscard]] bool is_apart_from(const Slab& slab) const {
        // A shear that keeps the eye in place makes the slab a box.
        const auto sheared = [&](const Vec3& point) {
            std::array result{point.x, point.y, point.z};
            result[slab.up] -= dot(slab.tilt, point);
            return result;
        };
        const std::array corners{sheared(corners_[0]), sheared(corners_[1]), sheared(corners_[2])};
        const std::array centre = sheared(slab.centre);
        const std::array half{slab.half.x, slab.half.y, slab.half.z};
        for (int u = 0, v = 2; u < 3; v = u++) {
            const auto [low, high] = std::minmax({corners[0][u], corners[1][u], corners[2][u]});
            if (low > std::max(centre[u] + half[u], 0.0) || high < std::min(centre[u] - half[u], 0.0)) return true;
            for (int i = 0; i < 3; ++i) {
                const auto side_of = [&](const auto& point) {
                    return corners[i][u] * point[v] - corners[i][v] * point[u];
                };
                const double side = side_of(centre);
                const double reach = std::abs(corners[i][u]) * half[v] + std::abs(corners[i][v]) * half[u];
                if (std::abs(side) > reach && side * side_of(corners[(i + 1) % 3]) <= 0 &&
                    side * side_of(corners[(i + 2) % 3]) <= 0)
                    return true;
            }
        }
        return false;
    }

    [[nodiscard]] const Vec3& corner_after(std::size_t corner) const { return corners_[corner == 2 ? 0 : corner + 1]; }

    /// The face is `depth_` from the eye, in units of its normal.
    Vec3 face_;
    double depth_;
    /// Two triangles that share an edge get exactly opposite normals for it, so no line passes between them.
    std::array<Vec3, 3> edges_;
    std::array<Vec3, 3> corners_;
};

}  // namespace nav::detail
