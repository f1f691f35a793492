#include "world/ray.h"

namespace nav::detail {
namespace {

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

    /// Steps out of the free node that reaches to `corner`. Returns false when the segment ends in it.
    bool leave(const Voxel& corner) {
        std::array<double, 3> exit{};
        for (int axis = 0; axis < 3; ++axis) {
            const double at_face = (corner[axis] + 1 - first_[axis] - within_first_[axis]) * per_rise_[axis];
            exit[axis] = corner[axis] < last_[axis] ? at_face : Bounds::infinity;
        }
        fraction_ = std::min(exit[0], std::min(exit[1], exit[2]));
        if (fraction_ == Bounds::infinity) return false;
        axis_ = exit[0] == fraction_ ? 0 : (exit[1] == fraction_ ? 1 : 2);
        for (int axis = 0; axis < 3; ++axis) {
            const std::int32_t reached =
                first_[axis] + static_cast<std::int32_t>(within_first_[axis] + fraction_ * rise_[axis]);
            const std::int32_t beside = std::max(at_[axis], std::min(reached, std::min(corner[axis], last_[axis])));
            at_[axis] = axis == axis_ ? corner[axis] + 1 : beside;
        }
        return true;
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

Passage pass_tile(const Cell& cell, RayWalk& walk) {
    const VoxelBox extent = cell.tile->extent.at(cell.origin);
    if (!extent.contains(walk.voxel())) return Passage::obstructed;
    const Voxel limit = walk.far_corner(extent);
    const TileOctree& octree = cell.tile->octree;
    do {
        const Voxel voxel = walk.voxel();
        const int shift = octree.free_node_shift(voxel[0] & 63, voxel[1] & 63, voxel[2] & 63);
        if (shift == TileOctree::blocked) return Passage::obstructed;
        if (!walk.leave(walk.far_corner(shift, limit))) return Passage::ended;
    } while (!walk.is_past(limit));
    return Passage::left;
}

Passage pass_open(const Cell& cell, RayWalk& walk) {
    for (const VoxelBox& box : cell.open_boxes) {
        if (box.contains(walk.voxel())) return walk.leave(walk.far_corner(box)) ? Passage::left : Passage::ended;
    }
    return Passage::obstructed;
}

}  // namespace

std::optional<double> first_obstruction(const CellMap& cells, const Vec3& from, const Vec3& to) {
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
