#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "nav/geometry.h"

namespace nav::detail {

/// Voxel (i, j, k) of size v covers [i v, (i + 1) v) along x, and likewise along y and z, from the world origin.
using Voxel = std::array<std::int32_t, 3>;

/// Coordinates lie in [-voxel_limit, voxel_limit), so that a tile's Morton code fits 63 bits.
constexpr std::int32_t voxel_limit = 1 << 26;

constexpr int tile_shift = 6;
constexpr int tile_size = 1 << tile_shift;

/// The voxels from `lo` up to, but not including, `hi`.
struct VoxelBox {
    Voxel lo{};
    Voxel hi{};

    static VoxelBox cube(const Voxel& lo, std::int32_t size) {
        return {lo, {lo[0] + size, lo[1] + size, lo[2] + size}};
    }

    [[nodiscard]] bool empty() const { return lo[0] >= hi[0] || lo[1] >= hi[1] || lo[2] >= hi[2]; }
    [[nodiscard]] bool contains(const Voxel& v) const {
        return lo[0] <= v[0] && v[0] < hi[0] && lo[1] <= v[1] && v[1] < hi[1] && lo[2] <= v[2] && v[2] < hi[2];
    }
    [[nodiscard]] bool overlaps(const VoxelBox& o) const { return !clipped(o).empty(); }
    [[nodiscard]] VoxelBox clipped(const VoxelBox& o) const {
        return {{std::max(lo[0], o.lo[0]), std::max(lo[1], o.lo[1]), std::max(lo[2], o.lo[2])},
                {std::min(hi[0], o.hi[0]), std::min(hi[1], o.hi[1]), std::min(hi[2], o.hi[2])}};
    }
    /// Returns the smallest box around both. An empty box adds nothing.
    [[nodiscard]] VoxelBox joined(const VoxelBox& o) const {
        if (empty() || o.empty()) return empty() ? o : *this;
        return {{std::min(lo[0], o.lo[0]), std::min(lo[1], o.lo[1]), std::min(lo[2], o.lo[2])},
                {std::max(hi[0], o.hi[0]), std::max(hi[1], o.hi[1]), std::max(hi[2], o.hi[2])}};
    }
    [[nodiscard]] VoxelBox grown(std::int32_t by) const {
        return {{lo[0] - by, lo[1] - by, lo[2] - by}, {hi[0] + by, hi[1] + by, hi[2] + by}};
    }
    [[nodiscard]] VoxelBox relative_to(const Voxel& origin) const {
        return {{lo[0] - origin[0], lo[1] - origin[1], lo[2] - origin[2]},
                {hi[0] - origin[0], hi[1] - origin[1], hi[2] - origin[2]}};
    }
    /// Whether the two share part of a face, rather than only an edge or a corner.
    [[nodiscard]] bool shares_face(const VoxelBox& o) const {
        const VoxelBox common = clipped(o);
        int flat = 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (common.lo[axis] > common.hi[axis]) return false;
            flat += common.lo[axis] == common.hi[axis] ? 1 : 0;
        }
        return flat == 1;
    }
    [[nodiscard]] int longest_axis() const {
        const Voxel sides = relative_to(lo).hi;
        return sides[0] >= sides[1] && sides[0] >= sides[2] ? 0 : (sides[1] >= sides[2] ? 1 : 2);
    }
    /// Returns the layer of voxels just beyond face 2 * axis + (upper ? 1 : 0).
    [[nodiscard]] VoxelBox beyond(int face) const {
        VoxelBox layer = *this;
        layer.lo[face / 2] = face % 2 == 1 ? hi[face / 2] : lo[face / 2] - 1;
        layer.hi[face / 2] = layer.lo[face / 2] + 1;
        return layer;
    }

    [[nodiscard]] Voxel middle() const {
        return {lo[0] + (hi[0] - lo[0]) / 2, lo[1] + (hi[1] - lo[1]) / 2, lo[2] + (hi[2] - lo[2]) / 2};
    }

    /// Returns voxels that are spread evenly over the box: at most `most` along each axis, and at least `spacing`
    /// apart.
    [[nodiscard]] std::vector<Voxel> samples(int most, int spacing = 1) const {
        const Voxel sides = relative_to(lo).hi;
        Voxel counts{};
        for (int axis = 0; axis < 3; ++axis) counts[axis] = std::clamp(sides[axis] / spacing, 1, most);
        std::vector<Voxel> found(static_cast<std::size_t>(counts[0]) * counts[1] * counts[2]);
        for (int i = 0; i < std::ssize(found); ++i) {
            const Voxel step{i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]};
            for (int axis = 0; axis < 3; ++axis)
                found[i][axis] = lo[axis] + static_cast<std::int32_t>(std::int64_t{sides[axis]} * (2 * step[axis] + 1) /
                                                                      counts[axis] / 2);
        }
        return found;
    }

    /// Cuts the box in two across its longest axis. The box must hold more than one voxel.
    [[nodiscard]] std::array<VoxelBox, 2> halves() const {
        const int axis = longest_axis();
        std::array<VoxelBox, 2> parts{*this, *this};
        parts[0].hi[axis] = parts[1].lo[axis] = lo[axis] + (hi[axis] - lo[axis]) / 2;
        return parts;
    }
    /// The count of voxels is a double, since a box can hold more than 2^64.
    [[nodiscard]] double volume() const {
        return empty() ? 0 : static_cast<double>(hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]);
    }

    friend auto operator<=>(const VoxelBox&, const VoxelBox&) = default;
};

inline VoxelBox hull_of(std::span<const VoxelBox> boxes) {
    VoxelBox hull;
    for (const VoxelBox& box : boxes) hull = hull.joined(box);
    return hull;
}

// "Lattice units" are world units divided by the voxel size.

inline Vec3 corner_of(const Voxel& v) {
    return {static_cast<double>(v[0]), static_cast<double>(v[1]), static_cast<double>(v[2])};
}
inline Vec3 centre_of(const Voxel& v) {
    return corner_of(v) + Vec3{0.5, 0.5, 0.5};
}

inline Bounds bounds_of(const VoxelBox& box) {
    return {corner_of(box.lo), corner_of(box.hi)};
}

/// Rounds down. A value far beyond the lattice is clamped, to one that is still outside it.
inline std::int32_t floor_to_lattice(double value) {
    constexpr double limit = 2.0 * voxel_limit;
    const double above = value > -limit ? value : -limit;
    return static_cast<std::int32_t>(std::floor(above < limit ? above : limit));
}
inline std::int32_t ceil_to_lattice(double value) {
    return -floor_to_lattice(-value);
}

/// The voxel that holds a point given in lattice units.
inline Voxel voxel_at(const Vec3& p) {
    return {floor_to_lattice(p.x), floor_to_lattice(p.y), floor_to_lattice(p.z)};
}

/// The voxels whose centres lie in `volume` (world units), its faces included.
inline VoxelBox voxels_in(const Bounds& volume, double voxel_size) {
    VoxelBox box;
    for (int axis = 0; axis < 3; ++axis) {
        box.lo[axis] = ceil_to_lattice(volume.min[axis] / voxel_size - 0.5);
        box.hi[axis] = floor_to_lattice(volume.max[axis] / voxel_size - 0.5) + 1;
    }
    return box;
}

}  // namespace nav::detail
