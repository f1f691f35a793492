#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "geometry/morton.h"

namespace nav::detail {

/// A position along a segment that is mirrored so that it rises along every axis, as Revelles, Urena and Lastra do ("An
/// Efficient Parametric Algorithm for Octree Traversal", 2000). In the mirror, voxel i is voxel ~i, and a node is given
/// by its far corner: its last voxel along each axis.
///
/// The processor cannot predict which face a ray meets first, so the walk works on all axes and chooses by arithmetic.
class RayWalk {
public:
    struct Exit {
        Voxel last;       ///< The segment's last voxel in the node.
        Voxel across;     ///< This is 1 for the one axis along which the segment leaves, and 0 for the others.
        double fraction;  ///< This is infinite when the segment ends in the node.
    };

    /// The points are in lattice units.
    RayWalk(const Vec3& from, const Vec3& to)
        : mirror_{to.x < from.x ? ~0 : 0, to.y < from.y ? ~0 : 0, to.z < from.z ? ~0 : 0},
          first_(mirrored(voxel_at(from))),
          last_(mirrored(voxel_at(to))),
          at_(first_),
          within_first_(each_axis([&](int axis) { return from[axis] * (mirror_[axis] | 1) - first_[axis]; })),
          rise_(each_axis([&](int axis) { return std::abs(to[axis] - from[axis]); })),
          per_rise_(each_axis([&](int axis) { return 1 / (rise_[axis] + 1e-300); })) {}

    [[nodiscard]] Voxel voxel() const { return mirrored(at_); }
    [[nodiscard]] double fraction() const { return std::min(fraction_, 1.0); }
    /// The face by which the walk last left a node: 2 * axis, plus 1 for the upper one.
    [[nodiscard]] int face() const { return 2 * axis_ + 1 + mirror_[axis_]; }

    [[nodiscard]] bool is_in(const VoxelBox& box) const {
        const Voxel v = voxel();
        return !any_negative(
            each_axis([&](int axis) { return (v[axis] - box.lo[axis]) | (box.hi[axis] - 1 - v[axis]); }));
    }
    [[nodiscard]] bool is_past(const Voxel& corner) const {
        return any_negative(each_axis([&](int axis) { return corner[axis] - at_[axis]; }));
    }

    [[nodiscard]] Voxel far_corner(const VoxelBox& box) const {
        return each_axis([&](int axis) { return chosen(mirror_[axis], ~box.lo[axis], box.hi[axis] - 1); });
    }
    /// Returns the far corner of the current node of 2^shift voxels a side.
    [[nodiscard]] Voxel far_corner(int shift) const {
        return each_axis([&](int axis) { return at_[axis] | ((1 << shift) - 1); });
    }
    [[nodiscard]] Voxel far_corner(int shift, const Voxel& limit) const {
        return each_axis([&](int axis) { return least(at_[axis] | ((1 << shift) - 1), limit[axis]); });
    }

    [[nodiscard]] Exit exit_of(const Voxel& corner) const {
        static constexpr std::array<double, 2> never{0, Bounds::infinity};
        const std::array<double, 3> at_face = each_axis([&](int axis) {
            const double distance = corner[axis] + 1 - first_[axis];
            return (distance - within_first_[axis]) * per_rise_[axis] + never[corner[axis] >= last_[axis] ? 1 : 0];
        });
        const double fraction = least(least(at_face[0], at_face[1]), at_face[2]);
        const Voxel later = each_axis([&](int axis) { return at_face[axis] > fraction ? 1 : 0; });
        const double along = least(fraction, 1.0);
        const Voxel last = each_axis([&](int axis) {
            const std::int32_t limit = least(corner[axis], last_[axis]);
            const auto risen = static_cast<std::int32_t>(within_first_[axis] + along * rise_[axis]);
            return chosen(-later[axis], least(first_[axis] + risen, limit), limit);
        });
        return {last, {later[0] ^ 1, later[0] & ~later[1], later[0] & later[1]}, fraction};
    }

    /// Steps out of a node that is free from here to `exit`. Returns false when the segment ends in it.
    bool take(const Exit& exit) {
        at_ = each_axis([&](int axis) { return -least(-at_[axis], -exit.last[axis]) + exit.across[axis]; });
        axis_ = exit.across[1] + 2 * exit.across[2];
        fraction_ = exit.fraction;
        return exit.fraction != Bounds::infinity;
    }

    /// Returns the bit of the grandchild that the walk is in. The current node has 64, of 2^shift voxels a side.
    [[nodiscard]] std::uint64_t here(int shift) const { return between_here_and(at_, shift); }
    /// Returns the bits of the grandchildren in the box from the current one to the one that holds `last`.
    [[nodiscard]] std::uint64_t between_here_and(const Voxel& last, int shift) const {
        const auto slice = [&](int axis) {
            return slices[axis][((at_[axis] >> shift & 3) << 2 | (last[axis] >> shift & 3)) ^ (mirror_[axis] & 15)];
        };
        return slice(0) & slice(1) & slice(2);
    }

private:
    /// For each axis and each two positions from 0 to 3 along it, the mask of a node's grandchildren between them.
    static constexpr auto slices = [] {
        std::array<std::array<std::uint64_t, 16>, 3> table{};
        for (int bit = 0; bit < 64; ++bit) {
            for (int entry = 0; entry < 48; ++entry) {
                const int axis = entry / 16;
                const int place = morton_position(bit)[axis];
                if ((place - entry / 4 % 4) * (place - entry % 4) <= 0)
                    table[axis][entry % 16] |= std::uint64_t{1} << bit;
            }
        }
        return table;
    }();

    template <class Function>
    static std::array<std::invoke_result_t<Function, int>, 3> each_axis(const Function& function) {
        return {function(0), function(1), function(2)};
    }
    template <class Number>
    static Number least(Number a, Number b) {
        return a < b ? a : b;
    }
    /// The mask has all bits set, or none.
    static std::int32_t chosen(std::int32_t mask, std::int32_t if_set, std::int32_t otherwise) {
        return (if_set & mask) | (otherwise & ~mask);
    }
    static bool any_negative(const Voxel& v) { return (v[0] | v[1] | v[2]) < 0; }

    [[nodiscard]] Voxel mirrored(const Voxel& v) const {
        return each_axis([&](int axis) { return v[axis] ^ mirror_[axis]; });
    }

    Voxel mirror_;
    Voxel first_;
    Voxel last_;
    Voxel at_;
    std::array<double, 3> within_first_;
    std::array<double, 3> rise_;
    std::array<double, 3> per_rise_;
    int axis_ = 0;
    double fraction_ = 0;
};

}  // namespace nav::detail
