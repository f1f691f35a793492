#include "query/path/portal/route_builder.h"

#include "query/path/portal/sliding.h"

namespace nav::detail {

template <class Change>
void RouteBuilder::change_legs(const Travel& travel, SightTest& sees, Route& route, const Change& change) {
    before_ = route;
    route.clear();
    for (std::size_t number = 0; number <= before_.steps.size(); ++number) {
        if (number > 0) route.add_step(before_.steps[number - 1]);
        const std::span<const Vec3> leg = before_.leg(number);
        leg_.assign(leg.begin(), leg.end());
        sees.keep_to(travel, before_.medium_of_leg(travel, number));
        if (leg_.size() > 1) change(leg_);
        route.add_leg(leg_);
    }
    route.close();
}

void RouteBuilder::build(const Travel& travel, SightTest& sees, std::span<const Hop> hops, const Vec3& start,
                         const Vec3& end, Route& route) {
    const WorldState& world = travel.world();
    route.clear();
    route.first_medium = travel.medium_of(world.area_of(hops.front().box));
    Vec3 from = start;
    std::size_t first = 0;
    for (std::size_t i = 1; i < hops.size(); ++i) {
        if (hops[i].jump == no_jump) continue;
        const Jump& jump = world.jumps.all()[hops[i].jump];
        add_flight(travel, hops.subspan(first, i - first), from, jump.from.at, route);
        route.add_step({0, hops[i].jump, world.area_of(jump.from.box), world.area_of(jump.to.box)});
        from = jump.to.at;
        first = i;
    }
    add_flight(travel, hops.subspan(first), from, end, route);
    route.close();

    change_legs(travel, sees, route, [&](std::vector<Vec3>& leg) {
        cut_short(leg, sees);
        slide_bends(leg, world.cells, sees);
        cut_short(leg, sees);
    });
    // Each round can free a bend that held its neighbours back.
    for (int round = 0; round < 3 && !world.areas->plain() && slide_over_borders(travel, sees, route); ++round) {
        change_legs(travel, sees, route, [&](std::vector<Vec3>& leg) { cut_short(leg, sees); });
    }
}

void RouteBuilder::finish(const Travel& travel, SightTest& sees, const PathOptions& options, Route& route) {
    if (route.points.empty() || (!options.shortcut && options.smooth < 2)) return;
    change_legs(travel, sees, route, [&](std::vector<Vec3>& leg) {
        if (options.shortcut) cut_short(leg, sees);
        smoother_.smooth(leg, options.smooth, travel.world().cells, sees);
    });
}

/// Adds the way through boxes that touch: one leg for each medium.
void RouteBuilder::add_flight(const Travel& travel, std::span<const Hop> hops, Vec3 start, const Vec3& end,
                              Route& route) {
    const WorldState& world = travel.world();
    boxes_.clear();
    fillings_.clear();
    for (const Hop& hop : hops) {
        const AreaId area = world.area_of(hop.box);
        boxes_.push_back(world.cells[hop.box.slot].box(hop.box.box));
        fillings_.push_back({travel.rate(area), travel.medium_of(area)});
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
        pull_until(i, nearest_in(bounds_of(boxes_[i - 1]).grown(-inset), *crossing));
        route.add_leg(leg_);
        route.add_step({0, no_jump, world.area_of(hops[i - 1].box), world.area_of(hops[i].box)});
        start = nearest_in(bounds_of(boxes_[i]).grown(-inset), *crossing++);
        first = i;
    }
    if (first > 0) pull_until(hops.size(), end);
    route.add_leg(leg_);
}

}  // namespace nav::detail
