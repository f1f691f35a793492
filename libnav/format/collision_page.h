#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "geometry/shape_copies.h"

namespace nav::detail {

/// A decoded page of a collision file. It holds either triangles that share their vertices, or copies of such pages.
struct CollisionPage {
    /// The triangles of a page or a copy are tested in runs of this many.
    static constexpr std::size_t group_size = 16;
    static constexpr std::size_t groups_for(std::size_t triangles) { return (triangles + group_size - 1) / group_size; }

    struct Copy {
        Transform transform;
        std::shared_ptr<const CollisionPage> shape;
    };

    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint16_t, 3>> corners;
    std::vector<Copy> copies;
    /// The source of each triangle, or of each copy.
    std::vector<std::uint32_t> sources;
    std::vector<Bounds> groups;

    /// Calls `visit(triangle, source)` on the triangles of each group whose number `wanted` accepts, until it returns
    /// true; and returns whether it did.
    template <class Wanted, class Visit>
    bool find(const Wanted& wanted, const Visit& visit) const {
        std::size_t group = 0;
        const auto find_in = [&](const CollisionPage& mesh, const auto& visit_own) {
            for (std::size_t first = 0; first < mesh.corners.size(); first += group_size) {
                if (!wanted(group++)) continue;
                for (std::size_t i = first; i < std::min(first + group_size, mesh.corners.size()); ++i) {
                    const auto& [a, b, c] = mesh.corners[i];
                    if (visit_own(Triangle{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, i)) return true;
                }
            }
            return false;
        };
        for (std::size_t i = 0; i < copies.size(); ++i) {
            const Transform& transform = copies[i].transform;
            const auto visit_placed = [&](const Triangle& own, std::size_t) {
                return visit(placed_triangle(own, transform, transform.mirrors()), sources[i]);
            };
            if (find_in(*copies[i].shape, visit_placed)) return true;
        }
        return find_in(*this, [&](const Triangle& triangle, std::size_t i) { return visit(triangle, sources[i]); });
    }
};

}  // namespace nav::detail
