#pragma once

#include "query/graph/policies.h"
#include "query/graph/space_graph.h"

namespace nav::detail {

/// A step into a neighbouring box.
struct BoxEdge {
    BoxRef to;
    AreaId area = 0;
    double transition_cost = 0;
};

/// A step into a neighbouring region.
struct RegionEdge {
    RegionId to;
    AreaId area = 0;
    double transition_cost = 0;
    const RegionNeighbour* stored = nullptr;
};

/// The one walk over the graph. It lists a node's neighbours, drops those that the policy forbids, and prices the
/// steps to the others. A backward view follows every edge against its direction. A view is a few pointers, and never
/// allocates. policies.h describes `Policy`.
template <class Policy, SearchDirection direction = SearchDirection::forwards>
class GraphView : public SpaceGraph, public Policy {
public:
    GraphView() = default;
    GraphView(const WorldState& world, const Policy& policy) : SpaceGraph(world), Policy(policy) {}
    explicit GraphView(const Travel& costs) : GraphView(costs.world(), {&costs}) {}

    /// Returns the transition cost for a search to go on into a neighbouring area, or `Travel::forbidden`.
    [[nodiscard]] double crossing_cost(AreaId here, AreaId beyond) const {
        if (!Policy::admits(beyond)) return Travel::forbidden;
        return forwards ? Policy::transition_cost(here, beyond) : Policy::transition_cost(beyond, here);
    }

    // These three call `visit` with a `BoxEdge` for each neighbour that the search may enter.
    template <class Visit>
    void for_each_inner(const BoxEdgeList& list, const Visit& visit) const {
        for (std::size_t i = 0; i < list.first_run.size(); ++i)
            visit(BoxEdge{{list.slot, list.first_run[i]}, list.area});
    }
    template <class Visit>
    void for_each_outer(const BoxEdgeList& list, const Visit& visit) const {
        for (const BoxRef& box : list.second_run) {
            const AreaId area = Policy::uniform ? 0 : area_of(box);
            const double cost = area == list.area ? 0 : crossing_cost(list.area, area);
            if (cost != Travel::forbidden) visit(BoxEdge{box, area, cost});
        }
    }
    template <class Visit>
    void for_each_neighbour(const BoxEdgeList& list, const Visit& visit) const {
        for_each_inner(list, visit);
        for_each_outer(list, visit);
    }

    /// Calls `visit(number, link)` for each link by which the search may go on from a box.
    template <class Visit>
    void for_each_link(const BoxRef& box, const Visit& visit) const {
        if (link_count() == 0) return;
        const BoxRef anchor = stored_anchor_of(box);
        visit_links(forwards ? links().leaving(anchor) : links().entering(anchor),
                    [&](std::uint32_t number, const LinkEdge& edge) {
                        if ((forwards ? edge.from : edge.to).box == box) visit(number, edge);
                    });
    }
    /// The same for a core box together with the slivers that hang on it.
    template <class Visit>
    void for_each_link_near(const BoxRef& box, const Visit& visit) const {
        if (all_are_core()) return for_each_link(box, visit);
        visit_links(forwards ? links().leaving(box) : links().entering(box), visit);
    }

    /// With the `gate` at which the search stands, `detour` gives the baked detours from there.
    [[nodiscard]] RegionEdgeList region_neighbours(const RegionId& ref, std::optional<std::uint32_t> gate = {}) const {
        const Cell& own = cell(ref.slot);
        RegionEdgeList list{
            {own.neighbours_of_region(ref.region)}, &own, own.area_of_region(ref.region), gate.value_or(0)};
        if (gate) list.routes = own.routes_of(ref.region);
        if (!Policy::uniform)
            list.second_run = forwards ? links_leaving(ref) : links().entering(own, ref.slot, ref.region);
        return list;
    }
    /// Calls `visit` with a `RegionEdge` for each region that the search may enter, and then `visit_link(number,
    /// link)`.
    template <class Visit, class VisitLink>
    void for_each_neighbour(const RegionEdgeList& list, const Visit& visit, const VisitLink& visit_link) const {
        for (const RegionNeighbour& stored : list.first_run) {
            const RegionId to{stored.other_slot, stored.other_region};
            const AreaId area = Policy::uniform ? 0 : area_of(to);
            const double cost = crossing_cost(list.area, area);
            if (cost != Travel::forbidden) visit(RegionEdge{to, area, cost, &stored});
        }
        visit_links(list.second_run, visit_link);
    }
    /// Returns the bounds of the portals that an edge stands for.
    [[nodiscard]] VoxelBox opening(const RegionEdgeList& list, const RegionEdge& edge) const {
        return list.cell->opening_of(*edge.stored, cell(edge.to.slot));
    }
    /// Returns the gate by which an edge enters its region.
    [[nodiscard]] std::uint32_t gate_entered(const RegionEdgeList& list, const RegionEdge& edge) const {
        const std::uint8_t gate = edge.stored->other_gate;
        return gate != RegionNeighbour::unknown_gate ? gate
                                                     : cell(edge.to.slot).gate_at(edge.to.region, opening(list, edge));
    }
    /// Returns how much longer than a straight line the route across the region to an edge is.
    [[nodiscard]] float detour(const RegionEdgeList& list, const RegionEdge& edge) const {
        if (list.routes == nullptr) return 0;
        std::uint8_t gate = edge.stored->gate;
        if (gate == RegionNeighbour::unknown_gate) gate = list.cell->gate_at(edge.stored->region, opening(list, edge));
        return list.cell->tile->routes().detour(*list.routes, list.gate, gate);
    }

private:
    static constexpr bool forwards = direction == SearchDirection::forwards;

    template <class Visit>
    void visit_links(std::span<const std::uint32_t> numbers, const Visit& visit) const {
        for (const std::uint32_t number : numbers) {
            if (Policy::admits_link(number)) visit(number, link(number));
        }
    }
};

using ForwardGraph = GraphView<TravellerPolicy>;
using BackwardGraph = GraphView<TravellerPolicy, SearchDirection::backwards>;

}  // namespace nav::detail
