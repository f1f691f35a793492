#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <utility>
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
        return find_from(0, std::numeric_limits<std::size_t>::max(), wanted, visit);
    }
    /// Calls `visit(triangle, source)` on the triangles of one group.
    template <class Visit>
    void for_each_in(std::size_t group, const Visit& visit) const {
        find_from(
            group, group + 1, [](std::size_t) { return true; },
            [&](const Triangle& triangle, std::uint32_t source) {
                visit(triangle, source);
                return false;
            });
    }

private:
    /// Works as `find` does, among the groups from `from` up to `to`.
    template <class Wanted, class Visit>
    bool find_from(std::size_t from, std::size_t to, const Wanted& wanted, const Visit& visit) const {
        std::size_t end = 0;
        const auto find_in = [&](const CollisionPage& mesh, const auto& visit_own) {
            const std::size_t begin = std::exchange(end, end + groups_for(mesh.corners.size()));
            for (std::size_t group = std::max(begin, from); group < std::min(end, to); ++group) {
                if (!wanted(group)) continue;
                const std::size_t first = (group - begin) * group_size;
                for (std::size_t i = first; i < std::min(first + group_size, mesh.corners.size()); ++i) {
                    const auto& [a, b, c] = mesh.corners[i];
                    if (visit_own(Triangle{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, i)) return true;
                }
            }
            return false;
        };
        for (std::size_t i = 0; i < copies.size() && end < to; ++i) {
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
