#include "query/graph/route.h"

#include "geometry/distance.h"
#include "query/graph/draping.h"

namespace nav::detail {
namespace {

double flying_cost(const Travel& travel, const Route& route) {
    double cost = 0;
    for (std::size_t number = 0; number <= route.steps.size(); ++number) {
        cost += flight_cost_of(travel, route.leg(number), route.medium_of_leg(travel, number));
    }
    return cost;
}

}  // namespace

double flight_cost_of(const Travel& travel, std::span<const Vec3> points, std::uint32_t medium) {
    double cost = 0;
    for (std::size_t i = 1; i < points.size(); ++i) cost += travel.leg_cost(points[i - 1], points[i], medium);
    return cost;
}

void Route::add_leg(std::span<const Vec3> leg) {
    const bool stays = leg.size() == 2 && leg.front() == leg.back();
    points.insert(points.end(), leg.begin(), leg.end() - (stays ? 1 : 0));
}

std::span<const Vec3> Route::leg(std::size_t number) const {
    const std::size_t first = number == 0 ? 0 : steps[number - 1].point + 1;
    const std::size_t end = number == steps.size() ? points.size() : steps[number].point + 1;
    return std::span(points).subspan(first, end - first);
}

double Route::cost(const Travel& travel) const {
    double cost = flying_cost(travel, *this);
    for (const Step& step : steps) {
        cost += step.link == no_link ? travel.transition_cost(step.from, step.to) : travel.link(step.link).cost;
    }
    return cost;
}

void publish(const Travel& travel, const Route& found, const Vec3& from, const std::optional<Vec3>& to, Draper& draper,
             Path& path) {
    const WorldState& world = travel.world();
    const Route& route = world.agent.walk && !found.is_outline ? draper.drape(travel, found) : found;
    world.stamp(path);
    path.points = route.points;
    path.transitions.clear();
    path.length = path.cost = 0;
    if (route.points.empty()) return;
    for (Vec3& point : path.points) point = point == route.points.front() ? from : point * world.agent.voxel_size;
    path.transitions.reserve(route.steps.size());
    for (const Route::Step& step : route.steps) {
        const std::size_t i = step.point;
        path.transitions.push_back({step.link == no_link
                                        ? travel.describe(step.from, step.to, route.points[i], route.points[i + 1])
                                        : travel.describe(travel.link(step.link)),
                                    i});
        path.points[i] = path.transitions.back().from;
        path.points[i + 1] = path.transitions.back().to;
        path.cost += path.transitions.back().cost;
    }
    path.points.front() = from;
    if (to) path.points.back() = *to;
    auto next = path.transitions.begin();
    for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
        if (next != path.transitions.end() && next->point == i) {
            ++next;
        } else {
            path.length += distance(path.points[i], path.points[i + 1]);
        }
    }
    path.cost +=
        world.areas->plain() ? path.length * travel.multiplier(0) : flying_cost(travel, route) * world.agent.voxel_size;
}

void add_counts(PathStats& whole, const PathStats& part) {
    whole.iterations += part.iterations;
    whole.expanded += part.expanded;
    whole.visited += part.visited;
    whole.sight_tests += part.sight_tests;
}

}  // namespace nav::detail
