#pragma once

#include "query/graph/travel.h"

namespace nav::detail {

/// A lower bound of the cost between any point and one end of a query, when no link is taken. It allows for low-cost
/// areas, for high-cost modifiers around the ends, and for the cost of entering the target's medium. The bound is
/// consistent: between two points it falls by no more than the route between them costs. Points and costs are in
/// lattice units.
class FlyingBound {
public:
    /// Forwards, routes lead to `target`; backwards, they come from it. `other` is the query's other end.
    void begin(const Travel& travel, const Place& target, const Vec3& other, SearchDirection direction);
    /// Returns where to head for: the target, unless a low-cost area makes a detour worthwhile.
    [[nodiscard]] Vec3 aim(const Vec3& point) const;
    /// Returns the least that a route from `point` through a low-cost area can cost.
    [[nodiscard]] double by_cheap_areas(const Vec3& point) const;
    /// Returns the bound for a point in `area`.
    [[nodiscard]] double operator()(const Vec3& point, AreaId area) const;

private:
    /// A box around some of the open areas whose cost multipliers are below 1.
    struct CheapZone {
        Bounds hull;
        /// The distance that a route from here to the target must fly outside all cheap zones.
        double outside = 0;
    };
    /// A box in which flying one voxel costs at least `extra` more than the rest of the bound assumes.
    struct CostlyZone {
        /// A side by which no route can leave is at infinity.
        Bounds box;
        double extra = 0;
        double target_depth = 0;
    };

    void find_cheap_zones();
    void add_to_cheap_zones(const Bounds& piece);
    void find_costly_zones(const Vec3& end, std::vector<CostlyZone>& zones);
    void find_transition_cost(AreaId area, SearchDirection direction);

    const Travel* travel_ = nullptr;
    Vec3 target_;
    std::uint32_t medium_ = 0;
    double transition_cost_ = 0;
    std::vector<CheapZone> cheap_zones_;
    /// For each end, zones that lie within one another, so that their extra costs add up.
    std::array<std::vector<CostlyZone>, 2> costly_zones_;
    /// The costly modifiers around an end. Each has the end's depth in it, negated so that the deepest sorts first.
    std::vector<std::pair<double, const Modifier*>> around_;
};

}  // namespace nav::detail
