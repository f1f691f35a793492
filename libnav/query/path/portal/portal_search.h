#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/slot_numbers.h"
#include "query/path/polyline/tightener.h"
#include "query/path/portal/region_search.h"

namespace nav::detail {

/// A* over boxes. It enters each box at the point of the portal that best lies between its predecessor's point and
/// the goal, and pulls the path tight through the boxes that it found.
///
/// Unless travel is plain, it takes no link and keeps to the area of the ends, whose cost multiplier must be 1. It is
/// then `exhausted` as soon as a step that it passed over has a better estimate than its own best node.
class PortalSearch final : public Finder {
public:
    void begin(const SearchTask& task) override { begin(task, nullptr); }
    /// Keeps to the regions that a finished region search reached, and follows its headings.
    void begin(const SearchTask& task, const RegionSearch* regions);
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;
    /// Does what `route` does, with less shortening.
    void rough_route(Route& route);

private:
    /// The best route so far into a node. A node is a box, numbered as its cell's first node plus its own index.
    struct Label {
        LocalPoint entry;
        float cost;
        std::uint32_t parent;
        Slot slot;
    };

    void pull_tight(std::vector<Vec3>& points);
    std::uint32_t first_node_of(Slot slot);
    [[nodiscard]] BoxRef box_of(std::uint32_t node, Slot slot) const { return {slot, node - first_node_[slot]}; }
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
    LocalPoint goal_{};
    float scale_ = 1;
    std::uint32_t start_node_ = 0;
    std::uint32_t goal_node_ = 0;
    bool plain_ = true;
    AreaId area_ = 0;
    /// The least estimate of the steps into other areas and of the links that the search did not take.
    float passed_over_ = unreached;

    /// Each node's best estimate: infinite before it is reached, and below 0 once it is expanded.
    std::vector<float> estimates_;
    /// Only the labels of reached nodes are valid, so the array is never cleared.
    std::vector<Label> labels_;
    OpenList open_;
    SlotNumbers first_node_;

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
};

}  // namespace nav::detail
