#pragma once

#include "nav/query.h"
#include "query/graph/travel.h"

namespace nav::detail {

class Draper;

/// A search's result, in lattice units: legs that are flown, each within one medium, with a transition between each leg
/// and the next.
struct Route {
    struct Step {
        /// The transition leads from the point with this number to the next point.
        std::size_t point = 0;
        /// The number of the link, or `no_link` for a change of medium by a rule.
        std::uint32_t link = no_link;
        AreaId from = 0;
        AreaId to = 0;
    };

    /// A closed route has at least two points, or none. A leg may be a single point.
    std::vector<Vec3> points;
    std::vector<Step> steps;
    std::uint32_t first_medium = 0;
    /// The points are only waypoints, with no clear lines between them.
    bool is_outline = false;

    void clear() {
        points.clear();
        steps.clear();
        is_outline = false;
    }
    /// Makes the route one straight segment.
    void assign(const Vec3& from, const Vec3& to, std::uint32_t medium) {
        points.assign({from, to});
        steps.clear();
        first_medium = medium;
        is_outline = false;
    }
    /// Adds a leg's points, or one point for a leg of zero length. Call `close` after the last leg.
    void add_leg(std::span<const Vec3> leg);
    /// Adds a step from the last point to the first of the next leg.
    void add_step(Step step) {
        step.point = points.size() - 1;
        steps.push_back(step);
    }
    void add_link(const Travel& travel, std::uint32_t number) {
        const LinkEdge& edge = travel.link(number);
        add_step({0, number, travel.world().area_of(edge.from.box), travel.world().area_of(edge.to.box)});
    }
    void close() {
        if (points.size() == 1) points.resize(2, Vec3(points.front()));
    }

    /// Legs are numbered from 0 to the number of steps.
    [[nodiscard]] std::span<const Vec3> leg(std::size_t number) const;
    [[nodiscard]] std::uint32_t medium_of_leg(const Travel& travel, std::size_t number) const {
        return number == 0 ? first_medium : travel.medium_of(steps[number - 1].to);
    }
    [[nodiscard]] double cost(const Travel& travel) const;
};

/// Returns the cost of flying through `points` within `medium`.
double flight_cost_of(const Travel& travel, std::span<const Vec3> points, std::uint32_t medium);

/// Fills a path's points, transitions, length, cost and revision, in world units. `from`, and `to` if given, are the
/// route's ends as the caller has them, which the path keeps to the last bit.
/// A walker's route is draped on the ground.
void publish(const Travel& travel, const Route& found, const Vec3& from, const std::optional<Vec3>& to, Draper& draper,
             Path& path);

/// Adds the counts of `part` to `whole`, and leaves the time alone.
void add_counts(PathStats& whole, const PathStats& part);

}  // namespace nav::detail
