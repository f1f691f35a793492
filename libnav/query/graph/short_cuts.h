#pragma once

#include "query/graph/flying_bound.h"

namespace nav::detail {

/// A lower bound of the cost that is left, which knows of links: a teleporter can make a place near that lies far away.
/// Points and costs are in lattice units. It keeps its memory between uses.
class ShortCuts {
public:
    struct Aim {
        /// Where the first jump of the way that looks cheapest is taken, or where to head when that way is to fly.
        Vec3 at;
        /// The bound, for the whole way from the point that was asked about.
        double remaining = 0;
    };

    /// For a search from `origin` to `target`. One that runs backwards takes each jump from its destination to its
    /// source. `travel` must outlive the use.
    void begin(const Travel& travel, const Vec3& origin, const Place& target,
               Reach::Direction direction = Reach::Direction::onwards);

    /// `point` is in `area`.
    [[nodiscard]] Aim best(const Vec3& point, AreaId area) const;
    /// The bound for ways that pass a cheap area, or first take a jump that looks better than flying.
    [[nodiscard]] double by_short_cut(const Vec3& point) const;

private:
    struct Candidate {
        Aim aim;
        Vec3 out;
        double cost = 0;
        /// The bound at its entrance for one who does not take it.
        double otherwise = 0;
    };

    void settle();
    void lower(double& bound, const Vec3& point, const Vec3& by, double remaining) const;

    const Travel* travel_ = nullptr;
    FlyingBound flying_;
    std::vector<Candidate> waiting_;
    /// With the bound at their entrances, ascending.
    std::vector<Aim> useful_;
};

}  // namespace nav::detail
