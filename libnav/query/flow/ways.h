#pragma once

#include <vector>

#include "query/flow/gate.h"
#include "query/graph/travel.h"

namespace nav::detail {

using WayId = std::uint32_t;
constexpr WayId no_way = std::numeric_limits<WayId>::max();

/// One way to the goal from a box, by one gate. Points and costs are in lattice units.
struct Way {
    enum class Kind : std::uint8_t { portal, rule, link, goal };

    FlowGate gate;
    /// About the cheapest point of the gate, and what remains from there. The cost is never below the parent's
    /// estimate for where the exit leads.
    Vec3 exit;
    double cost = 0;
    double rate = 1;
    /// The next way of the same box, which costs no less.
    WayId sibling = no_way;

    /// The way at whose gate the route next bends or changes area. `no_way` means this one.
    WayId bend = no_way;
    /// What the route makes for after that bend, at which rate, and what remains from there, any toll included.
    Vec3 beyond;
    double beyond_rate = 1;
    double beyond_cost = 0;
    /// The way on whose gate `beyond` lies, if it can be flown to straight past the bend.
    WayId beyond_way = no_way;

    BoxRef box;
    /// Of the box that the gate leads to.
    WayId parent = no_way;
    /// The first rule or link from here on, which may be this one.
    WayId next_transition = no_way;
    Kind kind = Kind::portal;
    /// For passing the gate of a rule.
    double toll = 0;
    /// Of a rule or a link.
    const Transition* transition = nullptr;
};

/// A point on the gate of a way.
struct WayPoint {
    WayId way = no_way;
    Vec3 at;
};

/// How a way runs from one point.
struct WayCourse {
    Vec3 bend;
    double cost_at_bend = 0;
    double cost = 0;
};

/// The ways of a field, by box, in order of cost.
///
/// The least estimate among a box's ways is a potential. A way's estimate is above its `cost` everywhere, and least at
/// its exit, from which the parent's estimate is at most that cost. So there is always a step that lowers the
/// potential, and an agent that takes only such steps cannot loop. For the same reason, no way that is added later
/// changes a potential that is below its cost.
class Ways {
public:
    struct Choice {
        WayId way = no_way;
        double cost = Bounds::infinity;
    };

    /// By how much, at least, a step by an exit lowers the potential.
    static double least_gain(double cost) { return 2e-5 + 1e-12 * cost; }

    const Way& operator[](WayId id) const { return ways_[id]; }
    [[nodiscard]] WayId size() const { return static_cast<WayId>(ways_.size()); }
    [[nodiscard]] WayId first_of(const BoxRef& box) const {
        return box.slot < first_.size() && !first_[box.slot].empty() ? first_[box.slot][box.box] : no_way;
    }
    [[nodiscard]] WayId bend_of(WayId id) const { return ways_[id].bend == no_way ? id : ways_[id].bend; }
    /// The cells that have a way.
    [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
    /// It must cost no less than any before it.
    void add(const Way& way, const Cell& cell);

    // Points must be `well_within` their boxes. Past `borders_ahead` borders between areas, a route is taken as
    // straight.
    [[nodiscard]] WayCourse course(const Way& way, const Vec3& from, int borders_ahead = 3) const;
    [[nodiscard]] double estimate(const Way& way, const Vec3& from, int borders_ahead = 3) const;
    /// The way with the least estimate, if the box has any.
    [[nodiscard]] Choice best(const BoxRef& box, const Vec3& from) const;
    /// Whether the potential is below `limit`.
    [[nodiscard]] bool is_below(const BoxRef& box, const Vec3& from, double limit) const;

    /// Of the gates from that of `first` up to, but without, that of `to`: the one that takes the line furthest aside.
    [[nodiscard]] WayPoint widest_detour(WayId first, const Vec3& from, const WayPoint& to) const;
    /// Whether a way, soon and without changing area, comes back into its own box, which can never be a saving.
    [[nodiscard]] bool turns_back(const Way& way) const;
    /// The box of `to`, if the line there keeps `inset` from all but boxes of one medium and rate that have a way
    /// cheaper than `limit`. It may end just inside another rate.
    [[nodiscard]] std::optional<BoxRef> follow_line(const Travel& travel, const Place& from, const Vec3& to,
                                                    double limit) const;

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    std::vector<Way> ways_;
    /// By slot, then by box.
    std::vector<std::vector<WayId>> first_;
    std::vector<Slot> slots_;
    std::size_t boxes_ = 0;
};

}  // namespace nav::detail
