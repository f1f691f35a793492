#pragma once

#include "nav/query.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// A path in lattice units: legs that are flown, each within one medium, with a transition between every two.
struct Route {
    struct Step {
        /// It leads from this point to the next.
        std::size_t point = 0;
        /// Or `no_jump`, for a rule.
        std::uint32_t jump = no_jump;
        AreaId from = 0;
        AreaId to = 0;
    };

    /// At least two, or none. A leg may be a single point.
    std::vector<Vec3> points;
    std::vector<Step> steps;
    std::uint32_t first_medium = 0;

    void clear() {
        points.clear();
        steps.clear();
    }
    /// Makes it one straight segment.
    void assign(const Vec3& from, const Vec3& to, std::uint32_t medium) {
        points.assign({from, to});
        steps.clear();
        first_medium = medium;
    }
    /// Adds a leg's points; a leg that goes nowhere adds one. `close` must follow the last.
    void add_leg(std::span<const Vec3> leg);
    /// Adds a step from the last point to the first of the next leg.
    void add_step(Step step) {
        step.point = points.size() - 1;
        steps.push_back(step);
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

/// The cost of flying from point to point within `medium`.
double price_of(const Travel& travel, std::span<const Vec3> points, std::uint32_t medium);

/// Fills a path's points, transitions, length, cost and revision, in world units. `from`, and `to` if given, are the
/// route's ends as the caller has them, which the path keeps to the last bit.
void publish(const Travel& travel, const Route& route, const Vec3& from, const std::optional<Vec3>& to, Path& path);

/// Calls `visit(i)` for each segment, from point `i` to the next, that is flown.
template <class Visit>
void for_each_flown(std::size_t points, std::span<const PathTransition> transitions, const Visit& visit) {
    auto next = transitions.begin();
    for (std::size_t i = 0; i + 1 < points; ++i) {
        if (next != transitions.end() && next->point == i) {
            ++next;
        } else {
            visit(i);
        }
    }
}

}  // namespace nav::detail
