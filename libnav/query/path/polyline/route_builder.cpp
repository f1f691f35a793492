#include "query/path/polyline/route_builder.h"

#include "query/graph/space_graph.h"
#include "query/path/polyline/sliding.h"

namespace nav::detail {

void RouteBuilder::build(const Travel& travel, SightTest& sees, std::span<const Hop> hops, const Vec3& start,
                         const Vec3& end, Route& route) {
    const WorldState& world = travel.world();
    route.clear();
    route.first_medium = travel.medium_at(hops.front().box);
    Vec3 from = start;
    std::size_t first = 0;
    for (std::size_t i = 1; i < hops.size(); ++i) {
        if (hops[i].link == no_link) continue;
        const LinkEdge& edge = travel.link(hops[i].link);
        add_flight(travel, hops.subspan(first, i - first), from, edge.from.at, route);
        route.add_link(travel, hops[i].link);
        from = edge.to.at;
        first = i;
    }
    add_flight(travel, hops.subspan(first), from, end, route);
    route.close();

    legs_.edit(travel, sees, route, [&](std::vector<Vec3>& leg) {
        cut_short(leg, sees);
        shortener_.shorten(leg, world.cells, sees);
    });
    // Each round can free a bend that held its neighbours back.
    for (int round = 0; round < 3 && !world.areas->plain() && slide_over_borders(travel, sees, route); ++round) {
        legs_.edit(travel, sees, route, [&](std::vector<Vec3>& leg) { cut_short(leg, sees); });
    }
}

/// Adds the route through boxes that touch, as one leg for each medium.
void RouteBuilder::add_flight(const Travel& travel, std::span<const Hop> hops, Vec3 start, const Vec3& end,
                              Route& route) {
    const WorldState& world = travel.world();
    boxes_.clear();
    fillings_.clear();
    for (const Hop& hop : hops) {
        const AreaId area = world.area_of(hop.box);
        boxes_.push_back(SpaceGraph(world).shape(hop.box));
        fillings_.push_back({travel.multiplier(area), travel.medium_of(area)});
    }
    tightener_.pull(boxes_, fillings_, start, end, leg_);
    tightener_.medium_crossings(crossings_);

    std::size_t first = 0;
    const auto pull_until = [&](std::size_t last, const Vec3& to) {
        tightener_.pull(std::span(boxes_).subspan(first, last - first), std::span(fillings_).subspan(first), start, to,
                        leg_);
    };
    auto crossing = crossings_.begin();
    for (std::size_t i = 1; i < hops.size(); ++i) {
        if (fillings_[i].medium == fillings_[i - 1].medium) continue;
        pull_until(i, well_within(boxes_[i - 1], *crossing));
        route.add_leg(leg_);
        route.add_step({0, no_link, world.area_of(hops[i - 1].box), world.area_of(hops[i].box)});
        start = well_within(boxes_[i], *crossing++);
        first = i;
    }
    if (first > 0) pull_until(hops.size(), end);
    route.add_leg(leg_);
}

}  // namespace nav::detail
