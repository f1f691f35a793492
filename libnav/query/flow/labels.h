#pragma once

#include <vector>

#include "query/flow/flow_portal.h"
#include "query/graph/graph_view.h"

namespace nav::detail {

using LabelId = std::uint32_t;
constexpr LabelId no_label = std::numeric_limits<LabelId>::max();

/// One route to the goal from a box, through one portal. Points and costs are in lattice units.
struct FlowLabel {
    enum class Kind : std::uint8_t { portal, rule, link, goal };

    FlowPortal portal;
    /// About the cheapest point of the portal, and the cost that remains from there. That cost is never below the
    /// parent's estimate just behind the exit.
    Vec3 exit;
    double cost = 0;
    double multiplier = 1;
    /// The next label of the same box, which costs no less.
    LabelId sibling = no_label;

    /// The label at whose portal the route next bends or changes area. `no_label` means this label.
    LabelId bend = no_label;
    /// The point that the route heads for after that bend, the multiplier up to it, and the cost from there, with any
    /// transition cost.
    Vec3 beyond;
    double beyond_multiplier = 1;
    double beyond_cost = 0;
    /// The label on whose portal `beyond` lies, if an agent may cut the bend and fly straight there.
    LabelId beyond_label = no_label;

    BoxRef box;
    /// The label that continues the route, in the box behind the portal.
    LabelId parent = no_label;
    /// The first label from here on that is a rule or a link. It may be this label.
    LabelId next_transition = no_label;
    Kind kind = Kind::portal;
    /// The cost of passing the portal, if that changes medium.
    double transition_cost = 0;
    /// Null unless the label is a rule or a link.
    const Transition* transition = nullptr;
};

/// A point on the portal of a label.
struct LabelPoint {
    LabelId label = no_label;
    Vec3 at;
};

/// A label's route from one point: its next bend, the cost from that bend, and the whole cost.
struct LabelCourse {
    Vec3 bend;
    double cost_at_bend = 0;
    double cost = 0;
};

/// The labels of a flow field, by box and in order of cost.
///
/// The least estimate among a box's labels is a potential. A label's estimate is above its `cost` everywhere, and least
/// at its exit, behind which the parent's estimate is at most that cost. So some step always lowers the potential, and
/// an agent that takes only such steps cannot loop. For the same reason, a label that is added later changes no
/// potential that is below its own cost.
class FlowLabels {
public:
    struct Choice {
        LabelId label = no_label;
        double cost = Bounds::infinity;
    };

    /// Returns the least amount by which a step through an exit lowers the potential.
    static double least_gain(double cost) { return 2e-5 + 1e-12 * cost; }

    const FlowLabel& operator[](LabelId id) const { return labels_[id]; }
    [[nodiscard]] LabelId size() const { return static_cast<LabelId>(labels_.size()); }
    [[nodiscard]] LabelId first_of(const BoxRef& box) const {
        return box.slot < first_.size() && !first_[box.slot].empty() ? first_[box.slot][box.box] : no_label;
    }
    [[nodiscard]] LabelId bend_of(LabelId id) const { return labels_[id].bend == no_label ? id : labels_[id].bend; }
    /// The cells that have a label.
    [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
    /// The label must cost no less than any that was added before.
    void add(const FlowLabel& label, std::uint32_t boxes_in_cell);

    // In the functions below, points must be `well_within` their boxes. Beyond `borders_ahead` borders between areas, a
    // route counts as straight.
    [[nodiscard]] LabelCourse course(const FlowLabel& label, const Vec3& from, int borders_ahead = 3) const;
    [[nodiscard]] double estimate(const FlowLabel& label, const Vec3& from, int borders_ahead = 3) const;
    /// Returns the label with the least estimate, if the box has any.
    [[nodiscard]] Choice best(const BoxRef& box, const Vec3& from) const;
    /// Whether the potential is below `limit`.
    [[nodiscard]] bool is_below(const BoxRef& box, const Vec3& from, double limit) const;

    /// Looks at the portals from that of `first` up to, but not including, that of `to`. Returns the crossing that
    /// forces the longest detour from the straight line.
    [[nodiscard]] LabelPoint widest_detour(LabelId first, const Vec3& from, const LabelPoint& to) const;
    /// Whether a label's route soon returns to its own box without changing area, which can never save cost.
    [[nodiscard]] bool turns_back(const FlowLabel& label) const;
    /// Returns the box of `to` if the line there is safe. It must keep `inset` within boxes that have the start's
    /// medium and multiplier, and a label cheaper than `limit`. It may end just inside an area with another multiplier.
    [[nodiscard]] std::optional<BoxRef> follow_line(const Travel& travel, const Place& from, const Vec3& to,
                                                    double limit) const;

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    std::vector<FlowLabel> labels_;
    /// The first label of each box, by slot and then by box.
    std::vector<std::vector<LabelId>> first_;
    std::vector<Slot> slots_;
    std::size_t boxes_ = 0;
};

}  // namespace nav::detail
