#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/slot_numbers.h"
#include "query/path/polyline/shortening.h"
#include "query/path/polyline/tightener.h"
#include "query/path/portal/region_search.h"

namespace nav::detail {

/// A* over the core boxes, or over all boxes if the task walks slivers. It enters each box at the point of the portal
/// that best lies between its predecessor's point and the end that it heads for, and pulls the path tight through the
/// boxes that it found.
///
/// A search from the start floods the level when the goal is hard to get at, as in a building. So one that runs long
/// also searches from the goal, in turns, and ends a little after the two first meet (Pohl, "Bi-directional Search",
/// 1971).
///
/// Unless travel is plain, it takes no link and keeps to the area of the ends, whose cost multiplier must be 1. It is
/// then `exhausted` if a step that it passed over might lead to a cheaper route than its own.
class PortalSearch final : public Finder {
public:
    void begin(const SearchTask& task) override { begin(task, nullptr); }
    /// With `regions`, it searches from the start alone. It then keeps to the regions that this finished search
    /// reached, and follows its headings.
    void begin(const SearchTask& task, const RegionSearch* regions);
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;
    /// Does what `route` does, with less shortening.
    void rough_route(Route& route);

    /// Returns the share of the distance between the ends that the search has covered from the two of them.
    [[nodiscard]] double progress() const;

private:
    enum Side : std::uint8_t { from_start, from_goal };
    /// The ends are nodes of their own. The start is the parent of the roots of both sides.
    static constexpr std::uint32_t start_node = 0;
    static constexpr std::uint32_t goal_node = 1;
    static constexpr std::uint32_t first_box_node = 2;

    /// A core box by which a side's end may enter the core.
    struct Root {
        Side side;
        BoxRef box;
        LocalPoint entry;
        float cost;
    };

    /// The best route so far into a node. A node is a box as one side sees it. Its number is that of its cell's first
    /// node, plus twice its number among the boxes that are walked, plus its side.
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

    void enter_core(const Place& end);
    void examine_root(std::size_t number);
    void meet(std::uint32_t own, std::uint32_t other, float cost);
    [[nodiscard]] Next conclude();
    void append_corridor(std::uint32_t node, const Place& end);
    void pull_tight(std::vector<Vec3>& points);
    std::uint32_t node_of(const BoxRef& box);
    [[nodiscard]] BoxRef box_of(std::uint32_t node, Slot slot) const {
        return graph_.core_box(slot, (node - first_node_[slot]) / 2);
    }
    [[nodiscard]] std::optional<RegionSearch::Heading> heading_in(const BoxRef& box, const LocalPoint& from) const;
    template <class Graph>
    void examine_outer(const Graph& graph, const BoxEdgeList& part);
    void pass_over(const BoxEdge& edge);
    void pass_over_links(const BoxRef& box);
    void relax_batch(const RegionSearch::Heading& heading);
    void notify(SearchEvent::Kind kind, std::uint32_t node, const Label& label, float estimate) const;

    const SearchTask* task_ = nullptr;
    ForwardGraph graph_;
    const RegionSearch* regions_ = nullptr;
    LocalFrame frame_;
    float scale_ = 1;
    /// The distance between the ends.
    float apart_ = 0;
    bool plain_ = true;
    AreaId area_ = 0;
    /// The least estimate of the steps into other areas and of the links that the search did not take.
    float passed_over_ = unreached;

    /// Each node's best estimate: infinite before it is reached, and below 0 once it is expanded.
    std::vector<float> estimates_;
    /// Only the labels of reached nodes are valid, so the array is never cleared.
    std::vector<Label> labels_;
    std::vector<Root> roots_;
    std::array<Front, 2> fronts_;
    SlotNumbers first_node_;

    /// The cheapest meeting so far: its cost, and a node of each side. Their boxes touch, or are the same.
    float best_cost_ = unreached;
    std::array<std::uint32_t, 2> meeting_{};
    /// The count of expansions at which the search settles for that meeting.
    std::uint64_t last_expansion_ = 0;
    bool arrived_ = false;

    Side side_ = from_start;
    std::uint32_t current_ = 0;
    LocalPoint box_lo_{};
    LocalPoint box_hi_{};
    RegionSearch::Heading heading_{};
    BoxEdgeList neighbours_;
    PortalBatch batch_;
    std::array<std::uint32_t, PortalBatch::capacity> batch_nodes_{};
    std::array<Slot, PortalBatch::capacity> batch_slots_{};

    std::vector<VoxelBox> corridor_;
    Tightener tightener_;
    Shortener shortener_;
};

}  // namespace nav::detail
