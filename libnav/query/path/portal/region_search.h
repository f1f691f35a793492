#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"

namespace nav::detail {

/// The abstract search of HPA* (Botea, Mueller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004). A node
/// is a gate of a region, or the whole region where all its routes are straight. A step across a region costs the
/// straight line plus the baked detour. The search runs from the goal to the start, so every region that it reaches
/// knows its route to the goal, and can steer a search over boxes. Unless travel is plain, the start and each link's
/// source are nodes too.
class RegionSearch final : public Finder {
public:
    /// Where to head for, at the region's own multiplier, and the cost from there to the goal.
    struct Heading {
        LocalPoint aim;
        float remaining;
    };

    void begin(const SearchTask& task) override;
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    /// Gives a route that stays at the start, because this search comes from the goal.
    void route(Route& route) override;

    /// Returns the heading from a point of a region, or nothing if the search did not reach that region. The search
    /// must have arrived.
    [[nodiscard]] std::optional<Heading> heading(const RegionId& region, const LocalPoint& from) const;

private:
    static constexpr std::uint32_t goal_node = 0;
    static constexpr std::uint32_t start_node = 1;
    static constexpr std::uint32_t first_link = 2;

    struct Node {
        LocalPoint exit;  ///< Where the route to the goal leaves the region.
        float cost = 0;
        float estimate = unreached;  ///< Negative once the node is expanded.
        std::uint32_t parent;
        RegionId region;
        std::uint32_t gate;
    };
    struct RegionState {
        std::uint32_t first_node = 0;
        std::uint8_t node_count = 0;
        bool leads_to_start = false;
    };

    using PlainGraph = GraphView<PlainPolicy, SearchDirection::backwards>;

    void skip_dead_ends();
    template <class Graph>
    void examine_part(const Graph& graph, const RegionEdgeList& part);
    void offer(std::uint32_t index, const Node& next);
    [[nodiscard]] float multiplier_in(const Node& node) const {
        return plain_ ? 1 : static_cast<float>(graph_.multiplier(graph_.area_of(node.region)));
    }
    [[nodiscard]] bool is_link(std::uint32_t index) const { return index >= first_link && index < first_gate_; }
    std::uint32_t node_at(std::uint32_t number, const RegionId& region, std::uint32_t gate);
    void notify(SearchEvent::Kind kind, std::uint32_t index, const Node& node) const;

    const SearchTask* task_ = nullptr;
    /// When travel is plain, the search walks `plain_graph_`, which is faster.
    bool plain_ = true;
    PlainGraph plain_graph_;
    BackwardGraph graph_;
    ShortCuts short_cuts_;
    std::uint32_t first_gate_ = 1;
    LocalFrame frame_;
    LocalPoint start_{};
    RegionId start_region_;
    float scale_ = 1;
    /// The world's dead ends, or null until the search has run long enough to pay for finding them.
    const DeadEnds* dead_ends_ = nullptr;

    std::vector<Node> nodes_;
    OpenList open_;
    std::uint32_t current_ = 0;
    RegionEdgeList neighbours_;
    /// Indexed by region number. `touched_` lists the entries to clear.
    std::vector<RegionState> states_;
    std::vector<std::uint32_t> touched_;
};

}  // namespace nav::detail
