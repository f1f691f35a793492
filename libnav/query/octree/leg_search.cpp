#include "query/octree/leg_search.h"

#include "geometry/distance.h"

namespace nav::detail {

void LegSearch::begin(const SearchTask& task) {
    task_ = task;
    flown_.clear();
    flown_.first_medium = plan_.first_medium;
    flown_.points.push_back(plan_.points.front());
    until_ = 0;
    begin_stretch();
}

Finder::Next LegSearch::take_best() {
    while (!arrived_) {
        const Next next = search_.take_best();
        if (next != Next::arrived) return next;
        finish_stretch();
        begin_stretch();
    }
    return Next::arrived;
}

void LegSearch::route(Route& route) {
    route = flown_;
    if (!arrived_) {
        search_.route(stretch_);
        route.points.pop_back();
        route.add_leg(stretch_.points);
    }
    route.close();
}

/// Goes on to the next stretch that needs a search, or arrives.
void LegSearch::begin_stretch() {
    const std::size_t last = plan_.points.size() - 1;
    while (until_ < last) {
        since_ = until_++;
        if (step_leaves(since_)) {
            flown_.add_step(plan_.steps[flown_.steps.size()]);
        } else {
            while (until_ < last && !step_leaves(until_) && !refracts_at(plan_.points[until_])) ++until_;
            if (until_ > since_ + 1 || !task_.options.straight_line) {
                // The octree finders need only the points of their ends, and not the boxes.
                task_.start = {.at = plan_.points[since_]};
                task_.goal = {.at = plan_.points[until_]};
                arrived_ = false;
                search_.begin(task_);
                return;
            }
        }
        flown_.points.push_back(plan_.points[until_]);
    }
    arrived_ = true;
}

/// Adds the stretch that was found. A route through the centres of nodes can cross a high-cost area that the plan
/// avoids or leaves quickly, and then the plan's points are used instead. A detour in plain air is normal for the
/// finder, and stays.
void LegSearch::finish_stretch() {
    search_.route(stretch_);
    const std::span<const Vec3> planned = std::span(plan_.points).subspan(since_, until_ - since_ + 1);
    const std::uint32_t medium = plan_.medium_of_leg(*task_.travel, flown_.steps.size());
    const auto flight_cost = [&](std::span<const Vec3> points) {
        return flight_cost_of(*task_.travel, points, medium);
    };
    const double mean_multiplier = flight_cost(planned) / std::max(length_of(planned), touching);
    const double detour = std::max(0.0, length_of(stretch_.points) - length_of(planned));
    const double fair = flight_cost(planned) + std::min(1.0, mean_multiplier) * detour;
    flown_.points.pop_back();
    flown_.add_leg(flight_cost(stretch_.points) <= fair * (1 + 1e-6) ? stretch_.points : planned);
}

bool LegSearch::step_leaves(std::size_t point) const {
    return flown_.steps.size() < plan_.steps.size() && plan_.steps[flown_.steps.size()].point == point;
}

bool LegSearch::refracts_at(const Vec3& point) const {
    const AreaMap& areas = *task_.world->areas;
    const Vec3 below = point - Vec3{touching, touching, touching};
    return areas[areas.area_at(voxel_at(point))].cost != areas[areas.area_at(voxel_at(below))].cost;
}

}  // namespace nav::detail
