#pragma once

#include "query/graph/local_frame.h"
#include "query/graph/short_cuts.h"

// A policy tells `GraphView` what a search may traverse (the filter), what that costs, and how much is left to the
// target (the heuristic). Points and costs are in lattice units.

namespace nav::detail {

/// The policy for when `Travel::plain` holds: every cost is a length, and there is no link to take.
struct PlainPolicy {
    /// The view need not look up areas or links.
    static constexpr bool uniform = true;
    LocalPoint target{};

    static bool admits(AreaId) { return true; }
    static bool admits_link(std::uint32_t) { return false; }

    static double multiplier(AreaId) { return 1; }
    static double transition_cost(AreaId, AreaId) { return 0; }

    [[nodiscard]] float heuristic(const LocalFrame&, const LocalPoint& point, AreaId) const {
        return span_of(point, target);
    }
};

/// The policy of one traveller among areas and links.
struct TravellerPolicy {
    static constexpr bool uniform = false;
    const Travel* travel = nullptr;
    /// A search that has no single target leaves this null, and must not ask for the heuristic.
    const ShortCuts* lower_bound = nullptr;

    [[nodiscard]] bool admits(AreaId area) const { return travel->open_areas()[area] != 0; }
    [[nodiscard]] bool admits_link(std::uint32_t number) const { return travel->may_take(number); }

    [[nodiscard]] double multiplier(AreaId area) const { return travel->multiplier(area); }
    [[nodiscard]] double transition_cost(AreaId from, AreaId to) const { return travel->transition_cost(from, to); }

    [[nodiscard]] ShortCuts::Aim heuristic(const Vec3& point, AreaId area) const {
        return lower_bound->best(point, area);
    }
    [[nodiscard]] float heuristic(const LocalFrame& frame, const LocalPoint& point, AreaId area) const {
        return static_cast<float>(heuristic(frame.lattice(point), area).remaining);
    }
};

}  // namespace nav::detail
