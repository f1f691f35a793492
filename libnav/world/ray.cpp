#include "world/ray.h"

namespace nav::detail {
namespace {

/// For each axis and each two places from 0 to 3 along it, the grandchildren of a node from the one to the other.
constexpr auto slices = [] {
    std::array<std::array<std::uint64_t, 16>, 3> table{};
    for (int bit = 0; bit < 64; ++bit) {
        for (int entry = 0; entry < 48; ++entry) {
            const int axis = entry / 16;
            const int place = morton_position(bit)[axis];
            if ((place - entry / 4 % 4) * (place - entry % 4) <= 0) table[axis][entry % 16] |= std::uint64_t{1} << bit;
        }
    }
    return table;
}();

// Which face a ray meets first is a coin toss to the branch predictor, so the walk chooses by arithmetic.
constexpr std::array<double, 2> never_if{0, Bounds::infinity};

struct Exit {
    Voxel last{};         ///< The segment's last voxel in the node.
    double fraction = 0;  ///< Infinite when the segment ends there.
    int axis = 0;
};

/// A segment mirrored so that it rises along every axis, as Revelles, Urena and Lastra do ("An Efficient Parametric
/// Algorithm for Octree Traversal", 2000). In the mirror, voxel i is voxel ~i.
class RayWalk {
public:
    RayWalk(const Vec3& from, const Vec3& to) {
        const Voxel first = voxel_at(from);
        const Voxel last = voxel_at(to);
        for (int axis = 0; axis < 3; ++axis) {
            mirror_[axis] = to[axis] < from[axis] ? ~0 : 0;
            first_[axis] = first[axis] ^ mirror_[axis];
            last_[axis] = last[axis] ^ mirror_[axis];
            within_first_[axis] = (mirror_[axis] != 0 ? -from[axis] : from[axis]) - first_[axis];
            rise_[axis] = std::abs(to[axis] - from[axis]);
            per_rise_[axis] = 1 / std::max(rise_[axis], 1e-300);
        }
        at_ = first_;
    }

    [[nodiscard]] Voxel voxel() const { return {at_[0] ^ mirror_[0], at_[1] ^ mirror_[1], at_[2] ^ mirror_[2]}; }
    [[nodiscard]] double fraction() const { return std::min(fraction_, 1.0); }
    /// The face by which the walk last left a node.
    [[nodiscard]] int face() const { return 2 * axis_ + 1 + mirror_[axis_]; }

    /// The last voxel of `box` along each axis, in the mirror.
    [[nodiscard]] Voxel far_corner(const VoxelBox& box) const {
        const auto far = [&](int axis) { return mirror_[axis] != 0 ? ~box.lo[axis] : box.hi[axis] - 1; };
        return {far(0), far(1), far(2)};
    }
    /// The same for the current node of 2^shift voxels, clipped to `limit`.
    [[nodiscard]] Voxel far_corner(int shift, const Voxel& limit) const {
        const auto far = [&](int axis) { return std::min(at_[axis] | ((1 << shift) - 1), limit[axis]); };
        return {far(0), far(1), far(2)};
    }
    [[nodiscard]] bool is_past(const Voxel& corner) const {
        return ((corner[0] - at_[0]) | (corner[1] - at_[1]) | (corner[2] - at_[2])) < 0;
    }

    /// Where the segment leaves the node that reaches to `corner`.
    [[nodiscard]] Exit exit_of(const Voxel& corner) const {
        std::array<double, 3> at_face{};
        for (int axis = 0; axis < 3; ++axis) {
            const double fraction = (corner[axis] + 1 - first_[axis] - within_first_[axis]) * per_rise_[axis];
            at_face[axis] = fraction + never_if[corner[axis] >= last_[axis] ? 1 : 0];
        }
        Exit exit{.fraction = std::min(at_face[0], std::min(at_face[1], at_face[2]))};
        exit.axis = static_cast<int>(at_face[0] != exit.fraction) << static_cast<int>(at_face[1] != exit.fraction);
        const double along = std::min(exit.fraction, 1.0);
        for (int axis = 0; axis < 3; ++axis) {
            const std::int32_t reached =
                first_[axis] + static_cast<std::int32_t>(within_first_[axis] + along * rise_[axis]);
            const std::int32_t limit = std::min(corner[axis], last_[axis]);
            exit.last[axis] = std::min(reached + (static_cast<int>(at_face[axis] == exit.fraction) << 28), limit);
        }
        return exit;
    }

    /// Steps out of a node that is free from here to `exit`. Returns false when the segment ends in it.
    bool take(const Exit& exit) {
        for (int axis = 0; axis < 3; ++axis)
            at_[axis] = std::max(at_[axis], exit.last[axis]) + (axis == exit.axis ? 1 : 0);
        fraction_ = exit.fraction;
        axis_ = exit.axis;
        return exit.fraction != Bounds::infinity;
    }

    /// Of the current node's 64 grandchildren, which have 2^shift voxels a side: the one that the walk is in.
    [[nodiscard]] std::uint64_t here(int shift) const { return between_here_and(at_, shift); }
    /// Those in the box from that one to the one that holds `last`.
    [[nodiscard]] std::uint64_t between_here_and(const Voxel& last, int shift) const {
        const auto slice = [&](int axis) {
            const auto place = [&](std::int32_t coordinate) { return (coordinate ^ mirror_[axis]) >> shift & 3; };
            return slices[axis][4 * place(at_[axis]) + place(last[axis])];
        };
        return slice(0) & slice(1) & slice(2);
    }

private:
    Voxel mirror_{};
    Voxel first_{};
    Voxel last_{};
    Voxel at_{};
    std::array<double, 3> within_first_{};
    std::array<double, 3> rise_{};
    std::array<double, 3> per_rise_{};
    double fraction_ = 0;
    int axis_ = 0;
};

enum class Passage : std::uint8_t { obstructed, ended, left };

/// Walks to the end of the current node, whose grandchildren have 2^Shift voxels a side. Whenever no grandchild
/// between here and the exit holds a blocked voxel, it gets there in one step.
template <int Shift>
Passage pass_node(const TileOctree& octree, const OctreeMasks& masks, std::size_t first_child, const Voxel& limit,
                  RayWalk& walk) {
    const Voxel corner = walk.far_corner(Shift + 2, limit);
    const Exit exit = walk.exit_of(corner);
    do {
        if ((walk.between_here_and(exit.last, Shift) & (masks.mixed | masks.solid)) == 0) {
            return walk.take(exit) ? Passage::left : Passage::ended;
        }
        const std::uint64_t here = walk.here(Shift);
        if ((here & masks.solid) != 0) return Passage::obstructed;
        Passage passage = Passage::left;
        const std::size_t child = first_child + std::popcount(masks.mixed & (here - 1));
        if ((here & masks.mixed) == 0) {
            if (!walk.take(walk.exit_of(walk.far_corner(Shift, limit)))) passage = Passage::ended;
        } else if constexpr (Shift == 4) {
            passage = pass_node<2>(octree, octree.bricks[child], octree.first_leaf[child], limit, walk);
        } else if constexpr (Shift == 2) {
            passage = pass_node<0>(octree, {0, octree.leaves[child]}, 0, limit, walk);
        }
        if (passage != Passage::left) return passage;
    } while (!walk.is_past(corner));
    return Passage::left;
}

Passage pass_tile(const Cell& cell, RayWalk& walk) {
    const VoxelBox extent = cell.tile->extent.at(cell.origin);
    if (!extent.contains(walk.voxel())) return Passage::obstructed;
    return pass_node<4>(cell.tile->octree, cell.tile->octree.root, 0, walk.far_corner(extent), walk);
}

Passage pass_open(const Cell& cell, RayWalk& walk) {
    for (const VoxelBox& box : cell.open_boxes) {
        if (box.contains(walk.voxel()))
            return walk.take(walk.exit_of(walk.far_corner(box))) ? Passage::left : Passage::ended;
    }
    return Passage::obstructed;
}

}  // namespace

[[gnu::flatten]] std::optional<double> first_obstruction(const CellMap& cells, const Vec3& from, const Vec3& to) {
    RayWalk walk(from, to);
    Slot slot = cells.find(walk.voxel());
    while (slot != no_slot) {
        const Cell& cell = cells[slot];
        const Passage passage = cell.tile ? pass_tile(cell, walk) : pass_open(cell, walk);
        if (passage == Passage::ended) return std::nullopt;
        if (passage == Passage::obstructed) break;
        if (!walk.is_past(walk.far_corner(cell.node()))) continue;
        slot = cell.beyond[walk.face()];
        if (slot == no_slot) slot = cells.find(walk.voxel());
    }
    return walk.fraction();
}

}  // namespace nav::detail
