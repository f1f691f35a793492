#include "inspect/explain/closest_voxels.h"

#include <algorithm>

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// A node of a bounding volume hierarchy. It is split only when the search enters it, so boxes that are far from the
/// other side are never sorted.
struct HullNode {
    std::span<VoxelBox> boxes;
    VoxelBox hull = hull_of(boxes);
    std::vector<HullNode> halves;

    std::vector<HullNode>& split() {
        if (!halves.empty()) return halves;
        const int axis = hull.longest_axis();
        const std::size_t half = boxes.size() / 2;
        // No two keys are equal, so every standard library gives the same halves.
        std::ranges::nth_element(boxes, boxes.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const VoxelBox& box) { return std::pair(box.lo[axis] + box.hi[axis], box.lo); });
        halves = {HullNode{boxes.first(half)}, HullNode{boxes.subspan(half)}};
        return halves;
    }
};

/// Finds the closest pair of boxes, one from each of two trees, by branch and bound.
class ClosestBoxes {
public:
    ClosestBoxes(const Vec3& start, const Vec3& goal) : start_(start), goal_(goal) {}

    void search(HullNode& a, HullNode& b) {
        const Rank rank = rank_of(a.hull, b.hull);
        if (rank >= best_) return;
        if (a.boxes.size() == 1 && b.boxes.size() == 1) {
            best_ = rank;
            boxes_ = {a.hull, b.hull};
            return;
        }
        const bool split_a = b.boxes.size() == 1 || (a.boxes.size() > 1 && a.hull.volume() > b.hull.volume());
        std::vector<HullNode>& halves = (split_a ? a : b).split();
        const auto rank_half = [&](int half) {
            return split_a ? rank_of(halves[half].hull, b.hull) : rank_of(a.hull, halves[half].hull);
        };
        const int first = rank_half(1) < rank_half(0) ? 1 : 0;
        for (const int half : {first, 1 - first}) search(split_a ? halves[half] : a, split_a ? b : halves[half]);
    }

    /// Returns the two voxels at which the best pair of boxes comes closest.
    [[nodiscard]] std::array<Voxel, 2> voxels() const {
        const auto& [a, b] = boxes_;
        Voxel in_a = voxel_at(lerp(start_, goal_, 0.5));
        Voxel in_b{};
        for (int axis = 0; axis < 3; ++axis) {
            in_a[axis] = std::clamp(in_a[axis], b.lo[axis], b.hi[axis] - 1);
            in_a[axis] = std::clamp(in_a[axis], a.lo[axis], a.hi[axis] - 1);
            in_b[axis] = std::clamp(in_a[axis], b.lo[axis], b.hi[axis] - 1);
        }
        return {in_a, in_b};
    }

private:
    /// Pairs rank by the squared distance between their nearest voxels, and then by their distance from the ends.
    /// Neither falls as a box shrinks, so the rank of two nodes is a lower bound for the boxes in them.
    using Rank = std::pair<double, double>;

    [[nodiscard]] Rank rank_of(const VoxelBox& a, const VoxelBox& b) const {
        const VoxelBox common = a.clipped(b);
        Vec3 apart;
        for (int axis = 0; axis < 3; ++axis) apart[axis] = std::max(0, common.lo[axis] - common.hi[axis] + 1);
        return {dot(apart, apart),
                distance(start_, nearest_in(bounds_of(a), start_)) + distance(goal_, nearest_in(bounds_of(b), goal_))};
    }

    Vec3 start_;
    Vec3 goal_;
    Rank best_{Bounds::infinity, 0};
    std::array<VoxelBox, 2> boxes_;
};

}  // namespace

std::array<Voxel, 2> closest_voxels(std::vector<VoxelBox> start_side, std::vector<VoxelBox> goal_side,
                                    const Vec3& start, const Vec3& goal) {
    HullNode start_root{start_side};
    HullNode goal_root{goal_side};
    ClosestBoxes closest(start, goal);
    closest.search(start_root, goal_root);
    return closest.voxels();
}

}  // namespace nav::detail
