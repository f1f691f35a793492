#pragma once

#include "query/graph/flying_bound.h"

namespace nav::detail {

/// A lower bound of the cost to the target that allows for links, since a teleporter can make a distant place cheap to
/// reach. Points and costs are in lattice units. It keeps its memory between uses.
class ShortCuts {
public:
    struct Aim {
        /// The entrance of the first link on the route that looks cheapest, or where to head if that route takes no
        /// link.
        Vec3 at;
        /// The bound for the whole route from the point that was asked about.
        double remaining = 0;
    };

    /// Prepares for a search from `origin` to `target`. `travel` must outlive the use. `budget` is the search's, and
    /// with a small one among many links the bound is weaker.
    void begin(const Travel& travel, const Vec3& origin, const Place& target, std::uint64_t budget,
               SearchDirection direction = SearchDirection::forwards);

    /// Returns the bound and the aim for a point in `area`.
    [[nodiscard]] Aim best(const Vec3& point, AreaId area) const;
    /// Returns the bound for routes that pass a low-cost area, or that first take a link which looks better than
    /// flying.
    [[nodiscard]] double by_short_cut(const Vec3& point) const;

private:
    struct Candidate {
        Aim aim;
        Vec3 out;
        double cost = 0;
        /// The bound at the link's entrance for a route that does not take the link.
        double otherwise = 0;
    };

    void settle(std::size_t most_useful);
    void lower(double& bound, const Vec3& point, const Vec3& by, double remaining) const;

    const Travel* travel_ = nullptr;
    FlyingBound flying_;
    std::vector<Candidate> waiting_;
    /// The entrances of the links that can save cost, in ascending order of the bound there.
    std::vector<Aim> useful_;
    /// The least bound at the entrance of any link that can save cost, but that `settle` left out of `useful_`.
    double by_other_links_ = Bounds::infinity;
};

}  // namespace nav::detail
