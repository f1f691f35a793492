#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/slot_numbers.h"
#include "query/path/portal/region_search.h"

namespace nav::detail {

/// A* over shapes that are joined by portals. It enters each shape at the point of the portal that best lies between
/// its predecessor's point and the end that it heads for. A derived class says what the shapes are.
///
/// A search from the start floods the level when the goal is hard to get at, as in a building. So one that runs long
/// also searches from the goal, in turns, and ends a little after the two first meet (Pohl, "Bi-directional Search",
/// 1971).
///
/// Unless travel is plain, it takes no link and keeps to the area of the ends, whose cost multiplier must be 1. It is
/// then `exhausted` if a step that it passed over might lead to a cheaper route than its own.
class TwoWaySearch : public Finder {
public:
    Next take_best() final;

    /// Returns the share of the distance between the ends that the search has covered from the two of them.
    [[nodiscard]] double progress() const;

protected:
    enum Side : std::uint8_t { from_start, from_goal };
    /// The ends are nodes of their own. The start is the parent of the roots of both sides.
    static constexpr std::uint32_t start_node = 0;
    static constexpr std::uint32_t goal_node = 1;
    static constexpr std::uint32_t first_graph_node = 2;

    /// The best route so far into a node. A node is a shape as one side sees it. Its number is that of its slot's first
    /// node, plus twice its number among that slot's shapes, plus its side.
    struct Label {
        LocalPoint entry;
        float cost;
        std::uint32_t parent;
        Slot slot;
    };
    struct Front {
        OpenList open;
        LocalPoint target{};
        std::uint64_t expanded = 0;
        /// The least distance from an expanded node to the target.
        float nearest = 0;
    };
    /// What an observer is shown of a node, in lattice units.
    struct Sighting {
        Bounds bounds;
        Vec3 entry;
    };

    /// Opens the start node. `apart` is the distance between the `ends`.
    void start_afresh(const SearchTask& task, const std::array<LocalPoint, 2>& ends, float apart, bool is_two_way);
    /// Adds the nodes of `count` shapes, whose slot has just been claimed.
    void add_nodes(std::size_t count) {
        node_count_ += 2 * count;
        if (node_count_ > prepared_) prepare_nodes();
    }
    /// The neighbours of the start node are the roots of `side_`, and then the goal.
    void open_root(std::uint32_t node, const Label& label, const RegionSearch::Heading& heading);
    void open_goal();
    /// Returns the label of the node that was taken last.
    const Label& close_current() {
        const Label& label = labels_[current_];
        notify(SearchEvent::Kind::expanded, current_, label, estimates_[current_]);
        estimates_[current_] = -1;
        if (current_ == start_node) return label;
        Front& front = fronts_[side_];
        ++front.expanded;
        front.nearest = std::min(front.nearest, span_of(label.entry, front.target));
        return label;
    }
    /// Tries a step from the current node.
    void relax(std::uint32_t node, const Label& label, float estimate) {
        const float from_other_side = estimates_[node ^ 1];
        if (from_other_side != unreached) meet(current_, node ^ 1, label);
        // What lies beyond a shape that the other side has expanded is for that side to search.
        if (estimate < estimates_[node] && from_other_side >= 0) return open(node, label, estimate);
        notify(SearchEvent::Kind::rejected, estimates_[node] == unreached ? node ^ 1 : node, label, estimate);
    }
    /// Notes a route that leads by `own` and `step` into the shape of `other`, which the other side has reached.
    void meet(std::uint32_t own, std::uint32_t other, const Label& step);
    void notify(SearchEvent::Kind kind, std::uint32_t node, const Label& label, float estimate) const {
        if (task_->observer != nullptr) tell_observer(kind, node, label, estimate);
    }
    [[nodiscard]] virtual Sighting sighting_of(std::uint32_t node, const Label& label) const = 0;

    const SearchTask* task_ = nullptr;
    float scale_ = 1;
    /// The least estimate of the steps into other areas and of the links that the search did not take.
    float passed_over_ = unreached;

    std::size_t node_count_ = 0;
    /// Each node's best estimate: infinite before it is reached, and below 0 once it is expanded.
    std::vector<float> estimates_;
    /// Only the labels of reached nodes are valid, so the array is never cleared.
    std::vector<Label> labels_;
    std::array<Front, 2> fronts_;
    SlotNumbers first_node_;

    /// The cheapest meeting so far has a node of each side. Their shapes touch, or are the same.
    std::array<std::uint32_t, 2> meeting_{};
    bool arrived_ = false;

    Side side_ = from_start;
    std::uint32_t current_ = 0;

private:
    void open(std::uint32_t node, const Label& label, float estimate) {
        const bool is_new = std::exchange(estimates_[node], estimate) == unreached;
        task_->stats->visited += is_new ? 1 : 0;
        labels_[node] = label;
        fronts_[side_].open.push(estimate, node);
        notify(is_new ? SearchEvent::Kind::opened : SearchEvent::Kind::improved, node, label, estimate);
    }
    void prepare_nodes();
    [[nodiscard]] Next conclude();
    void tell_observer(SearchEvent::Kind kind, std::uint32_t node, const Label& label, float estimate) const;

    /// This many of the estimates are set for the current search.
    std::size_t prepared_ = 0;
    float apart_ = 0;
    bool is_two_way_ = true;
    /// The cost of the cheapest meeting, and the count of expansions at which the search settles for it.
    float best_cost_ = unreached;
    std::uint64_t last_expansion_ = 0;
};

}  // namespace nav::detail
