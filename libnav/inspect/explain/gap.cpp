#include "inspect/explain/blockage.h"
#include "inspect/explain/separation.h"

namespace nav::detail {
namespace {

/// Returns, for each component, whether borders and links lead to it from `box` when their direction is ignored.
std::vector<bool> joined_components(const WorldState& world, const BoxRef& box) {
    std::vector<bool> joined(world.components.limit());
    std::vector<std::uint32_t> waiting{world.component_of(box)};
    while (!waiting.empty()) {
        const std::uint32_t here = waiting.back();
        waiting.pop_back();
        if (joined[here]) continue;
        joined[here] = true;
        for (const Components::Border& border : world.components.borders_of(here)) waiting.push_back(border.to);
        for (const LinkEdge& edge : world.link_edges.all()) {
            const std::array ends{world.component_of(edge.from.box), world.component_of(edge.to.box)};
            if (ends[0] == here || ends[1] == here) waiting.push_back(ends[ends[0] == here ? 1 : 0]);
        }
    }
    return joined;
}

/// Lists the boxes of some components, from those of their cells that a route between the ends would pass most closely.
std::vector<VoxelBox> boxes_in_components(const WorldState& world, const std::vector<bool>& components,
                                          const Vec3& start, const Vec3& goal) {
    // Each tile has to make its slivers, so all of an open world would take seconds and gigabytes.
    constexpr std::size_t most_cells = 1024;
    std::vector<std::pair<double, Slot>> cells;
    world.cells.for_each([&](Slot slot) {
        const Bounds node = bounds_of(world.cells[slot].node());
        for (std::uint32_t region = 0; region < world.cells[slot].region_count(); ++region) {
            if (!components[world.components.of(slot, region)]) continue;
            cells.emplace_back(distance(start, nearest_in(node, start)) + distance(goal, nearest_in(node, goal)), slot);
            break;
        }
    });
    std::ranges::stable_sort(cells, {}, &std::pair<double, Slot>::first);
    cells.resize(std::min(cells.size(), most_cells));
    std::vector<VoxelBox> found;
    for (const auto& [detour, slot] : cells) {
        for (std::uint32_t box = 0; box < world.cells[slot].box_count(); ++box) {
            if (components[world.component_of({slot, box})]) found.push_back(world.cells[slot].box(box));
        }
    }
    return found;
}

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

std::optional<Gap> find_gap(const WorldState& world, const Place& start, const Place& goal) {
    const std::vector<bool> start_side = joined_components(world, start.box);
    if (start_side[world.component_of(goal.box)]) return std::nullopt;
    std::vector<VoxelBox> start_boxes = boxes_in_components(world, start_side, start.at, goal.at);
    std::vector<VoxelBox> goal_boxes =
        boxes_in_components(world, joined_components(world, goal.box), start.at, goal.at);
    HullNode start_root{start_boxes};
    HullNode goal_root{goal_boxes};
    ClosestBoxes closest(start.at, goal.at);
    closest.search(start_root, goal_root);
    const auto [a, b] = closest.voxels();

    // Every step from either voxel towards the other is blocked, because a free one would make a narrower gap.
    std::vector<Voxel> between;
    for (int axis = 0; axis < 3; ++axis) {
        if (a[axis] == b[axis]) continue;
        const int step = a[axis] < b[axis] ? 1 : -1;
        between.emplace_back(a)[axis] += step;
        between.emplace_back(b)[axis] -= step;
    }
    const auto centre = [&](const Voxel& v) { return (corner_of(v) + Vec3{0.5, 0.5, 0.5}) * world.agent.voxel_size; };
    return Gap{centre(a), centre(b), find_blockage(world, between, lerp(centre(a), centre(b), 0.5))};
}

}  // namespace nav::detail
