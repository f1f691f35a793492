#include "search/octree/leg_search.h"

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
        add_stretch(flown_);
        begin_stretch();
    }
    return Next::arrived;
}

void LegSearch::route(Route& route) {
    route = flown_;
    if (!arrived_) add_stretch(route);
    route.close();
}

void LegSearch::begin_stretch() {
    while (step_leaves(until_)) {
        flown_.add_step(plan_.steps[flown_.steps.size()]);
        flown_.points.push_back(plan_.points[++until_]);
    }
    const std::size_t last = plan_.points.size() - 1;
    arrived_ = until_ == last;
    if (arrived_) return;
    // The octree finders go by points, and not by boxes.
    task_.start = {.at = plan_.points[until_++]};
    while (until_ < last && !step_leaves(until_) && !refracts_at(plan_.points[until_])) ++until_;
    task_.goal = {.at = plan_.points[until_]};
    search_.begin(task_);
}

void LegSearch::add_stretch(Route& route) {
    search_.route(stretch_);
    route.points.pop_back();
    route.add_leg(stretch_.points);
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
