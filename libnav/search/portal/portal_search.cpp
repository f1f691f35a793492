#include "search/portal_search.h"

#include <bit>
#include <functional>

namespace nav::detail {
namespace {

/// Costs through portal points zigzag a few percent above the path that is finally flown. A heuristic scaled to match
/// keeps the search from flooding open space.
constexpr float heuristic_scale = 1.1F;

float span_of(const std::array<float, 3>& a, const std::array<float, 3>& b) {
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    return std::sqrt(x * x + y * y + z * z);
}

}  // namespace

bool PortalSearch::run(const CellMap& cells, const Place& start, const Place& goal, PathStats& stats) {
    for (const Slot slot : touched_) first_box_[slot] = 0;
    touched_.clear();
    if (first_box_.size() < cells.slot_limit()) first_box_.resize(cells.slot_limit());
    cells_ = &cells;
    origin_ = voxel_at(start.at);
    const auto local = [&](const Vec3& at) {
        const Vec3 offset = at - corner_of(origin_);
        return Point{static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)};
    };
    goal_ = local(goal.at);
    node_of_.assign(1, 0);
    nodes_.assign(1, {});
    nodes_.push_back({local(start.at), 0, 0, 0, start.box});
    const std::uint32_t first = first_box_of(start.box.slot);
    node_of_[first + start.box.box] = 1;
    open_.assign(1, 1);

    bool found = false;
    while (!open_.empty() && !found) {
        std::ranges::pop_heap(open_, std::greater{});
        last_ = static_cast<std::uint32_t>(open_.back());
        open_.pop_back();
        if (nodes_[last_].estimate < 0) continue;
        found = nodes_[last_].box == goal.box;
        if (found) break;
        ++stats.expanded;
        expand(last_);
    }
    stats.visited += nodes_.size() - 1;
    return found;
}

void PortalSearch::corridor(std::vector<VoxelBox>& boxes) const {
    boxes.clear();
    for (std::uint32_t index = last_; index != 0; index = nodes_[index].parent) {
        boxes.push_back((*cells_)[nodes_[index].box.slot].box(nodes_[index].box.box));
    }
    std::ranges::reverse(boxes);
}

std::uint32_t PortalSearch::first_box_of(Slot slot) {
    if (first_box_[slot] == 0) {
        touched_.push_back(slot);
        first_box_[slot] = static_cast<std::uint32_t>(node_of_.size());
        node_of_.resize(node_of_.size() + (*cells_)[slot].box_count());
    }
    return first_box_[slot];
}

void PortalSearch::expand(std::uint32_t index) {
    nodes_[index].estimate = -1;
    const BoxRef here = nodes_[index].box;
    const Cell& cell = (*cells_)[here.slot];
    const VoxelBox box = cell.box(here.box);
    const auto try_box = [&](const Cell& other, const BoxRef& next, std::uint32_t first) {
        std::uint32_t& node = node_of_[first + next.box];
        if (nodes_[node].estimate >= 0) reach(index, box.clipped(other.box(next.box)), next, node);
    };
    if (cell.tile) {
        const std::uint32_t first = first_box_[here.slot];
        for (const std::uint32_t next : cell.tile->neighbours(here.box)) try_box(cell, {here.slot, next}, first);
    }
    for (const BoxRef& next : cell.links_of(here.box)) try_box((*cells_)[next.slot], next, first_box_of(next.slot));
}

void PortalSearch::reach(std::uint32_t parent, const VoxelBox& portal, const BoxRef& box, std::uint32_t& node) {
    const Point from = nodes_[parent].entry;
    const VoxelBox local = portal.relative_to(origin_);
    const int across = local.lo[0] == local.hi[0] ? 0 : (local.lo[1] == local.hi[1] ? 1 : 2);
    const auto plane = static_cast<float>(local.lo[across]);
    const float before = std::abs(from[across] - plane);
    const float share = before / (before + std::abs(goal_[across] - plane) + 1e-6F);
    Point entry{};
    for (int axis = 0; axis < 3; ++axis) {
        entry[axis] =
            std::min(std::max(from[axis] + share * (goal_[axis] - from[axis]), static_cast<float>(local.lo[axis])),
                     static_cast<float>(local.hi[axis]));
    }
    const float cost = nodes_[parent].cost + span_of(from, entry);
    const float estimate = cost + heuristic_scale * span_of(entry, goal_);
    if (node == 0) {
        node = static_cast<std::uint32_t>(nodes_.size());
        nodes_.emplace_back();
    } else if (estimate >= nodes_[node].estimate) {
        return;
    }
    nodes_[node] = {entry, cost, estimate, parent, box};
    open_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(estimate)} << 32 | node);
    std::ranges::push_heap(open_, std::greater{});
}

}  // namespace nav::detail
