#include "raster/slabs.h"

#include <algorithm>
#include <cmath>

#include "core/distance.h"

namespace nav::detail {
namespace {

/// Oblique slabs are evaluated in floats, whose error within a tile is below this many voxels. Widening them by it
/// makes every error fall towards blocked. It closes no tie on a grid, since a lattice axis decides those.
constexpr double rounding_bound = 2e-4;

/// From this keep-out distance, in voxels, the corners left by the thirteen axes come near 2% of the blocked voxels.
constexpr double fine_lattice = 0.6;

bool is_oblique(const Vec3& axis) {
    return (axis.x != 0 ? 1 : 0) + (axis.y != 0 ? 1 : 0) + (axis.z != 0 ? 1 : 0) > 1;
}

/// A triangle in lattice units, seen from the centre of a box's first voxel.
class LocalTriangle {
public:
    LocalTriangle(const Triangle& triangle, const VoxelBox& box, const AgentProfile& agent)
        : last_(corner_of(box.hi) - corner_of(box.lo) - Vec3{1, 1, 1}) {
        const double scale = 1 / agent.voxel_size;
        const Vec3 origin = corner_of(box.lo) + Vec3{0.5, 0.5, 0.5};
        corners_ = {triangle.a * scale - origin, triangle.b * scale - origin, triangle.c * scale - origin};
        reach_ = agent.keep_out() * scale + rounding_bound;
    }

    /// Calls `cut(axis, its length, low, high)` for each axis that proves some voxels of the box free: those whose
    /// position along it is not between the two. Returns false as soon as one proves them all free.
    template <class Cut>
    bool for_each_cut(const Cut& cut) const {
        const auto along = [&](const Vec3& axis) { return !is_oblique(axis) || try_axis(axis, cut); };
        const std::array edges{corners_.b - corners_.a, corners_.c - corners_.b, corners_.a - corners_.c};
        const Vec3 normal = cross(edges[0], edges[1]);
        if (!along(normal)) return false;
        for (const Vec3& e : edges) {
            if (!along({0, e.z, -e.y}) || !along({-e.z, 0, e.x}) || !along({e.y, -e.x, 0})) return false;
        }
        if (reach_ < fine_lattice) return true;

        constexpr std::array<Vec3, 10> diagonals{{{1, 1, 0},
                                                  {1, -1, 0},
                                                  {1, 0, 1},
                                                  {1, 0, -1},
                                                  {0, 1, 1},
                                                  {0, 1, -1},
                                                  {1, 1, 1},
                                                  {1, 1, -1},
                                                  {1, -1, 1},
                                                  {1, -1, -1}}};
        if (!std::ranges::all_of(diagonals, along)) return false;
        return std::ranges::all_of(edges, [&](const Vec3& edge) {
            const Vec3 outward = cross(edge, normal);
            const Vec3 upward = normal * length(edge);
            return along(outward) && along(outward + upward) && along(outward - upward);
        });
    }

private:
    template <class Cut>
    bool try_axis(const Vec3& axis, const Cut& cut) const {
        const double size = length(axis);
        if (size < 1e-100) return true;
        const double a = dot(axis, corners_.a);
        const double b = dot(axis, corners_.b);
        const double c = dot(axis, corners_.c);
        const double margin = 0.5 * (std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z)) + reach_ * size;
        const double low = std::min(a, std::min(b, c)) - margin;
        const double high = std::max(a, std::max(b, c)) + margin;

        const double middle = 0.5 * dot(axis, last_);
        const double spread = 0.5 * dot({std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)}, last_);
        if (middle + spread <= low || middle - spread >= high) return false;
        if (middle - spread <= low || middle + spread >= high) cut(axis, size, low, high);
        return true;
    }

    Triangle corners_;
    Vec3 last_;  ///< The position of the box's last voxel.
    double reach_;
};

}  // namespace

bool find_slabs(const Triangle& triangle, const VoxelBox& box, const AgentProfile& agent, Slabs& slabs) {
    slabs.count = 0;
    return LocalTriangle(triangle, box, agent)
        .for_each_cut([&](const Vec3& axis, double size, double low, double high) {
            // An axis square to the rows is tilted by a hair, so that it needs no case of its own.
            const double per_x = 1 / std::copysign(std::max(std::abs(axis.x), 1e-7 * size), axis.x);
            slabs.items[slabs.count++] = {static_cast<float>(std::min(low * per_x, high * per_x)),
                                          static_cast<float>(std::max(low * per_x, high * per_x)),
                                          static_cast<float>(-axis.y * per_x), static_cast<float>(-axis.z * per_x)};
        });
}

bool may_block(const Triangle& triangle, const VoxelBox& box, const AgentProfile& agent) {
    return LocalTriangle(triangle, box, agent).for_each_cut([](const Vec3&, double, double, double) {});
}

}  // namespace nav::detail
