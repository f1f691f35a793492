#pragma once

#include <array>
#include <cmath>

#include "geometry/distance.h"
#include "geometry/lattice.h"
#include "nav/profile.h"
#include "voxel/profile.h"

// A voxel is free when some axis separates its cube from a triangle by at least the keep-out distance. Each axis
// tried leaves a slab of voxels that it cannot prove free, and the voxels in all the slabs are blocked. The axes are
// the thirteen of the triangle-box overlap test (Akenine-Moeller, "Fast 3D Triangle-Box Overlap Testing", 2001), and
// further ones that round off the corners which the keep-out distance adds.
//
// All of it is inline and free of branches, so that the rasteriser vectorises it for each instruction set.

namespace nav::detail {

/// Returns the voxels within `limit` that the three lattice axes cannot prove free. There is no tolerance: a voxel at
/// exactly the keep-out distance is free. `agent` must have its voxel size filled in.
inline VoxelBox voxels_near(const Bounds& box, const AgentProfile& agent, const VoxelBox& limit) {
    const BodyAxis body = body_axis_of(agent);
    const Bounds grown = Bounds{box.min - body.high, box.max - body.low}.grown(agent.keep_out());
    VoxelBox near;
    for (int axis = 0; axis < 3; ++axis) {
        const auto held = [&](double value) {
            return std::min<double>(std::max<double>(value / agent.voxel_size, limit.lo[axis]), limit.hi[axis]);
        };
        near.lo[axis] = static_cast<std::int32_t>(std::floor(held(grown.min[axis])));
        near.hi[axis] = static_cast<std::int32_t>(std::ceil(held(grown.max[axis])));
    }
    return near;
}

/// Voxel (x, y, z), counted from the corner of the box, is inside when low + s < x < high + s, where
/// s = per_y * y + per_z * z.
struct Slab {
    float low;
    float high;
    float per_y;
    float per_z;
    /// This is 0 when the slab holds the whole box, `cuts` when it holds a part, and `misses` when it holds none.
    std::int32_t effect;

    static constexpr std::int32_t cuts = 1;
    static constexpr std::int32_t misses = 2;
};

/// Candidate separating axes of any length, in groups of four. One that is zero or along a lattice axis is skipped.
struct Axes {
    static constexpr std::size_t capacity = 32;

    std::array<double, capacity> x{};
    std::array<double, capacity> y{};
    std::array<double, capacity> z{};
    std::size_t count = 0;

    [[nodiscard]] Vec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    void set(std::size_t i, const Vec3& axis) {
        x[i] = axis.x;
        y[i] = axis.y;
        z[i] = axis.z;
    }
};

/// From this keep-out distance on, the corners that the thirteen axes leave are near 2% of the blocked voxels, so
/// further axes are used to round them off.
inline bool needs_fine_axes(const AgentProfile& agent) {
    return agent.keep_out() >= 0.6 * agent.voxel_size || agent.walk;
}

/// A triangle in lattice units, seen from the centre of a box's first voxel.
class LocalTriangle {
public:
    /// `triangle` is in world units. A slab's bounds are precise enough only for a `box` of at most a tile, but its
    /// `effect` is right for any box.
    LocalTriangle(const Triangle& triangle, const VoxelBox& box, const AgentProfile& agent)
        : last_(corner_of(box.hi) - corner_of(box.lo) - Vec3{1, 1, 1}), fine_(needs_fine_axes(agent)) {
        const double scale = 1 / agent.voxel_size;
        const BodyAxis body = body_axis_of(agent);
        half_body_ = (body.high - body.low) * (scale / 2);
        const Vec3 origin = corner_of(box.lo) + Vec3{0.5, 0.5, 0.5} + (body.low * scale + half_body_);
        corners_ = {triangle.a * scale - origin, triangle.b * scale - origin, triangle.c * scale - origin};
        reach_ = agent.keep_out() * scale + rounding_bound;
    }

    void list_axes(Axes& axes) const {
        const std::array edges{corners_.b - corners_.a, corners_.c - corners_.b, corners_.a - corners_.c};
        const Vec3 normal = cross(edges[0], edges[1]);
        // When a triangle lies in a lattice plane, only the outward directions of its edges are oblique.
        if (!fine_ && is_square()) {
            for (std::size_t i = 0; i < 3; ++i) axes.set(i, cross(edges[i], normal));
            axes.set(3, {});
            axes.count = 4;
            return;
        }
        for (std::size_t i = 0; i < 3; ++i) {
            axes.set(3 * i, {0, edges[i].z, -edges[i].y});
            axes.set(3 * i + 1, {-edges[i].z, 0, edges[i].x});
            axes.set(3 * i + 2, {edges[i].y, -edges[i].x, 0});
        }
        axes.set(9, normal);
        for (std::size_t i = 10; i < 16; ++i) axes.set(i, {});
        axes.count = fine_ ? Axes::capacity : 16;
        if (fine_) add_fine_axes(edges, normal, axes);
    }

    [[nodiscard]] Slab slab_along(const Vec3& axis) const {
        const auto least = [](double a, double b) { return a < b ? a : b; };
        const auto most = [](double a, double b) { return a > b ? a : b; };
        const Vec3 sizes{std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)};
        const double size = length(axis) + 1e-150;
        const double a = dot(axis, corners_.a);
        const double b = dot(axis, corners_.b);
        const double c = dot(axis, corners_.c);
        const double margin = 0.5 * (sizes.x + sizes.y + sizes.z) + reach_ * size + dot(sizes, half_body_);
        const double low = least(a, least(b, c)) - margin;
        const double high = most(a, most(b, c)) + margin;

        // Some of the box's voxels are out of the slab by `beyond + spread`, and all by `beyond - spread`.
        const double middle = 0.5 * dot(axis, last_);
        const double spread = 0.5 * dot(sizes, last_);
        const double beyond = most(low - middle, middle - high);
        const double second = most(least(sizes.x, sizes.y), least(most(sizes.x, sizes.y), sizes.z));
        const double effect = (beyond + spread >= 0 ? 1.0 : 0.0) + (beyond - spread >= 0 ? 1.0 : 0.0);

        // An axis perpendicular to the rows is tilted very slightly, so that it needs no case of its own.
        const double per_x = 1 / std::copysign(most(sizes.x, 1e-7 * size), axis.x);
        return {static_cast<float>(least(low * per_x, high * per_x)),
                static_cast<float>(most(low * per_x, high * per_x)), static_cast<float>(-axis.y * per_x),
                static_cast<float>(-axis.z * per_x), static_cast<std::int32_t>(second > 1e-100 ? effect : 0.0)};
    }

private:
    /// Oblique slabs are evaluated in floats, whose error within a tile is below this many voxels. Widening them by it
    /// makes every error fall towards blocked. Voxels at exactly the keep-out distance from grid-aligned geometry stay
    /// free, since a lattice axis decides those.
    static constexpr double rounding_bound = 2e-4;

    [[nodiscard]] bool is_square() const {
        const Vec3 ab = corners_.b - corners_.a;
        const Vec3 ac = corners_.c - corners_.a;
        const Vec3 normal = cross(ab, ac);
        const auto rise = [&](int axis) { return std::abs(ab[axis]) + std::abs(ac[axis]); };
        return std::min(rise(0), std::min(rise(1), rise(2))) == 0 && dot(normal, normal) > 1e-12;
    }

    static void add_fine_axes(const std::array<Vec3, 3>& edges, const Vec3& normal, Axes& axes) {
        constexpr std::array<Vec3, 11> diagonals{{{1, 1, 0},
                                                  {1, -1, 0},
                                                  {1, 0, 1},
                                                  {1, 0, -1},
                                                  {0, 1, 1},
                                                  {0, 1, -1},
                                                  {1, 1, 1},
                                                  {1, 1, -1},
                                                  {1, -1, 1},
                                                  {1, -1, -1},
                                                  {}}};
        std::size_t next = 12;
        for (const Vec3& diagonal : diagonals) axes.set(next++, diagonal);
        for (const Vec3& edge : edges) {
            const Vec3 outward = cross(edge, normal);
            const Vec3 upward = normal * length(edge);
            for (const Vec3& axis : {outward, outward + upward, outward - upward}) axes.set(next++, axis);
        }
    }

    Triangle corners_;
    Vec3 last_;  ///< The position of the box's last voxel.
    /// An upright body widens each slab as a taller voxel would.
    Vec3 half_body_;
    double reach_;
    bool fine_;
};

}  // namespace nav::detail
