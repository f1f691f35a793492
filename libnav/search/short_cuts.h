#pragma once

#include "search/travel.h"

namespace nav::detail {

/// A lower bound of the cost that is left, which knows of links: a teleporter can make a place near that lies far away.
/// Points and costs are in lattice units. It keeps its memory between uses.
class ShortCuts {
public:
    struct Aim {
        /// The first jump of the way that looks cheapest, or `no_jump` when that is to fly.
        std::uint32_t jump = no_jump;
        /// Where that jump is taken.
        Vec3 at;
        /// The bound, for the whole way from the point that was asked about.
        double remaining = 0;
    };

    /// `flying(point)` is a lower bound of the cost left from a point when no link is taken. A search that runs
    /// backwards takes each jump from its destination to its source. `travel` must outlive the use.
    template <class Flying>
    void begin(const Travel& travel, const Flying& flying, Reach::Direction direction = Reach::Direction::onwards) {
        travel_ = &travel;
        waiting_.clear();
        for (const std::uint32_t number : travel.jumps()) {
            const Jump& jump = travel.world().jumps.all()[number];
            const bool onwards = direction == Reach::Direction::onwards;
            const Vec3& in = onwards ? jump.from.at : jump.to.at;
            const Vec3& out = onwards ? jump.to.at : jump.from.at;
            waiting_.push_back({{number, in, jump.cost + flying(out)}, out, jump.cost, flying(in)});
        }
        settle();
    }

    /// Whether no jump can beat flying, from anywhere.
    [[nodiscard]] bool empty() const { return useful_.empty(); }
    /// `flying` is the bound without links for `point`.
    [[nodiscard]] Aim best(const Vec3& point, double flying) const;

private:
    struct Candidate {
        Aim aim;
        Vec3 out;
        double cost = 0;
        /// The bound at its entrance for one who does not take it.
        double otherwise = 0;
    };

    void settle();

    const Travel* travel_ = nullptr;
    std::vector<Candidate> waiting_;
    /// With the bound at their entrances, ascending.
    std::vector<Aim> useful_;
};

}  // namespace nav::detail
