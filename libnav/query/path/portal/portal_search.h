#pragma once

#include "query/path/polyline/shortening.h"
#include "query/path/polyline/tightener.h"
#include "query/path/portal/two_way_search.h"

namespace nav::detail {

/// The search over the core boxes, or over all boxes if the task walks slivers. It pulls the path tight through the
/// boxes that it found.
class PortalSearch final : public TwoWaySearch {
public:
    void begin(const SearchTask& task) override { begin(task, nullptr); }
    /// With `regions`, it searches from the start alone. It then keeps to the regions that this finished search
    /// reached, and follows its headings.
    void begin(const SearchTask& task, const RegionSearch* regions);
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;
    /// Does what `route` does, with less shortening.
    void rough_route(Route& route);

private:
    /// A core box by which a side's end may enter the core.
    struct Root {
        Side side;
        BoxRef box;
        LocalPoint entry;
        float cost;
    };

    void enter_core(const Place& end);
    void examine_root(std::size_t number);
    /// Tries the steps from the current node into those of the batch, which must all differ, and empties it.
    void relax_batch(const RegionSearch::Heading& heading);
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
    [[nodiscard]] Sighting sighting_of(std::uint32_t node, const Label& label) const override;

    ForwardGraph graph_;
    const RegionSearch* regions_ = nullptr;
    LocalFrame frame_;
    bool plain_ = true;
    AreaId area_ = 0;
    std::vector<Root> roots_;
    RegionSearch::Heading heading_{};
    BoxEdgeList neighbours_;
    /// A portal is the part of a batch's box that lies within these bounds.
    LocalPoint box_lo_{};
    LocalPoint box_hi_{};
    PortalBatch batch_;
    std::array<std::uint32_t, PortalBatch::capacity> batch_nodes_{};
    std::array<Slot, PortalBatch::capacity> batch_slots_{};

    std::vector<VoxelBox> corridor_;
    Tightener tightener_;
    Shortener shortener_;
};

}  // namespace nav::detail
