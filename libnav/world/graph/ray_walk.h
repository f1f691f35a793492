#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "geometry/morton.h"

namespace nav::detail {

/// Holds x, y, z and a spare lane, in the vector extension of GCC and Clang. A comparison gives -1 where it holds. The
/// processor cannot predict which face a ray meets first, so the walk works on all axes at once and chooses by masks.
using Lanes = std::int32_t __attribute__((vector_size(16)));

inline Lanes lanes_of(const Voxel& v) {
    return Lanes{v[0], v[1], v[2], 0};
}
inline bool any_lane(Lanes mask) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(mask);
    return (halves[0] | halves[1]) != 0;
}

/// A position along a segment that is mirrored so that it rises along every axis, as Revelles, Urena and Lastra do ("An
/// Efficient Parametric Algorithm for Octree Traversal", 2000). In the mirror, voxel i is voxel ~i, and a node is given
/// by its far corner: its last voxel along each axis.
class RayWalk {
public:
    struct Exit {
        Lanes last;       ///< The segment's last voxel in the node.
        Lanes across;     ///< A mask of the one axis along which the segment leaves.
        double fraction;  ///< This is infinite when the segment ends in the node.
    };

    /// The points are in lattice units.
    RayWalk(const Vec3& from, const Vec3& to)
        : mirror_{to.x < from.x ? ~0 : 0, to.y < from.y ? ~0 : 0, to.z < from.z ? ~0 : 0, 0},
          first_(lanes_of(voxel_at(from)) ^ mirror_),
          last_(lanes_of(voxel_at(to)) ^ mirror_),
          at_(first_) {
        const auto within = [&](int axis) { return (mirror_[axis] != 0 ? -from[axis] : from[axis]) - first_[axis]; };
        within_first_ = {Pair{within(0), within(1)}, Pair{within(2), 0}};
        rise_ = {Pair{std::abs(to.x - from.x), std::abs(to.y - from.y)}, Pair{std::abs(to.z - from.z), 0}};
        for (int half = 0; half < 2; ++half) per_rise_[half] = 1 / (rise_[half] + 1e-300);
    }

    [[nodiscard]] Voxel voxel() const {
        const Lanes v = at_ ^ mirror_;
        return {v[0], v[1], v[2]};
    }
    [[nodiscard]] double fraction() const { return std::min(fraction_, 1.0); }
    /// The face by which the walk last left a node: 2 * axis, plus 1 for the upper one.
    [[nodiscard]] int face() const {
        const Lanes faces = across_ & (Lanes{1, 3, 5, 0} + mirror_);
        return faces[0] | faces[1] | faces[2];
    }

    [[nodiscard]] bool is_in(const VoxelBox& box) const {
        const Lanes v = at_ ^ mirror_;
        return !any_lane((v < lanes_of(box.lo)) | (v > last_of(box)));
    }
    [[nodiscard]] bool is_past(Lanes corner) const { return any_lane(at_ > corner); }

    [[nodiscard]] Lanes far_corner(const VoxelBox& box) const {
        return mirror_ != 0 ? ~lanes_of(box.lo) : last_of(box);
    }
    /// Returns the far corner of the current node of 2^shift voxels a side.
    [[nodiscard]] Lanes far_corner(int shift) const { return at_ | ((1 << shift) - 1); }
    [[nodiscard]] Lanes far_corner(int shift, Lanes limit) const { return least(far_corner(shift), limit); }

    [[nodiscard]] Exit exit_of(Lanes corner) const {
        const Lanes steps = corner + 1 - first_;
        const Lanes ends_within = corner >= last_;
        const auto at_face = [&](int half) {
            const Pair distance{static_cast<double>(steps[2 * half]), static_cast<double>(steps[2 * half + 1])};
            const Wide never{ends_within[2 * half], ends_within[2 * half + 1]};
            const Pair infinity{Bounds::infinity, Bounds::infinity};
            return never != 0 ? infinity : (distance - within_first_[half]) * per_rise_[half];
        };
        const Pair xy = at_face(0);
        const Pair z = at_face(1);
        const double fraction = std::min(std::min(xy[0], xy[1]), z[0]);
        const Lanes tied = __builtin_shufflevector(std::bit_cast<Lanes>(xy == fraction),
                                                   std::bit_cast<Lanes>(z == fraction), 0, 2, 4, 6);
        const Lanes earlier =
            __builtin_shufflevector(tied, Lanes{}, 4, 0, 1, 2) | __builtin_shufflevector(tied, Lanes{}, 4, 4, 0, 1);

        const double along = std::min(fraction, 1.0);
        const auto risen = [&](int half) {
            return __builtin_convertvector(within_first_[half] + along * rise_[half], Narrow);
        };
        const Lanes limit = least(corner, last_);
        const Lanes reached = least(first_ + __builtin_shufflevector(risen(0), risen(1), 0, 1, 2, 3), limit);
        return {tied != 0 ? limit : reached, tied & ~earlier, fraction};
    }

    /// Steps out of a node that is free from here to `exit`. Returns false when the segment ends in it.
    bool take(const Exit& exit) {
        at_ = (at_ > exit.last ? at_ : exit.last) - exit.across;
        across_ = exit.across;
        fraction_ = exit.fraction;
        return exit.fraction != Bounds::infinity;
    }

    /// Returns the bit of the grandchild that the walk is in. The current node has 64, of 2^shift voxels a side.
    [[nodiscard]] std::uint64_t here(int shift) const { return between_here_and(at_, shift); }
    /// Returns the bits of the grandchildren in the box from the current one to the one that holds `last`.
    [[nodiscard]] std::uint64_t between_here_and(Lanes last, int shift) const {
        const Lanes places = ((at_ ^ mirror_) >> shift & 3) << 2 | ((last ^ mirror_) >> shift & 3);
        return slices[0][places[0]] & slices[1][places[1]] & slices[2][places[2]];
    }

private:
    using Pair = double __attribute__((vector_size(16)));
    using Wide = std::int64_t __attribute__((vector_size(16)));
    using Narrow = std::int32_t __attribute__((vector_size(8)));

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

    static Lanes least(Lanes a, Lanes b) { return a < b ? a : b; }
    static Lanes last_of(const VoxelBox& box) { return lanes_of(box.hi) - Lanes{1, 1, 1, 0}; }

    Lanes mirror_;
    Lanes first_;
    Lanes last_;
    Lanes at_;
    Lanes across_{};
    /// In each of these, the first pair holds x and y, and the second holds z.
    std::array<Pair, 2> within_first_{};
    std::array<Pair, 2> rise_{};
    std::array<Pair, 2> per_rise_{};
    double fraction_ = 0;
};

}  // namespace nav::detail
