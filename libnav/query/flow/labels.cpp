#include "query/flow/labels.h"

#include "base/bytes.h"

namespace nav::detail {
namespace {

constexpr int most_portals_ahead = 24;

inline double least_estimate(const FlowLabel& label, const Vec3& from) {
    const Vec3 nearest = label.portal.before(nearest_in(label.portal.opening, from));
    return label.cost + FlowLabels::least_gain(label.cost) + label.multiplier * distance(from, nearest);
}

struct BoxExit {
    double fraction = Bounds::infinity;
    int axis = 0;
    Voxel voxel{};  ///< The first voxel beyond the box.
};

BoxExit exit_from_box(const VoxelBox& box, const Vec3& from, const Vec3& line) {
    BoxExit exit;
    for (int axis = 0; axis < 3; ++axis) {
        if (line[axis] == 0) continue;
        const double fraction = ((line[axis] > 0 ? box.hi : box.lo)[axis] - from[axis]) / line[axis];
        if (fraction < exit.fraction) exit = {fraction, axis};
    }
    if (exit.fraction >= 1) return exit;
    exit.voxel = voxel_at(from + line * exit.fraction);
    exit.voxel[exit.axis] = line[exit.axis] > 0 ? box.hi[exit.axis] : box.lo[exit.axis] - 1;
    return exit;
}

/// Whether the line keeps `inset` from the portal's edges for as long as it is that near to its plane.
bool clears_portal(const VoxelBox& portal, const BoxExit& exit, const Vec3& from, const Vec3& line) {
    const Bounds room = bounds_of(portal).grown(1e-7 - inset);
    const double half = inset / std::abs(line[exit.axis]);
    const auto within = [&](double fraction) {
        const Vec3 at = from + line * std::clamp(fraction, 0.0, 1.0);
        const auto holds = [&](int axis) {
            return axis == exit.axis || (room.min[axis] <= at[axis] && at[axis] <= room.max[axis]);
        };
        return holds(0) && holds(1) && holds(2);
    };
    return within(exit.fraction - half) && within(exit.fraction + half);
}

}  // namespace

void FlowLabels::add(const FlowLabel& label, std::uint32_t boxes_in_cell) {
    if (label.box.slot >= first_.size()) first_.resize(label.box.slot + 1);
    std::vector<LabelId>& firsts = first_[label.box.slot];
    if (firsts.empty()) {
        firsts.assign(boxes_in_cell, no_label);
        slots_.push_back(label.box.slot);
        boxes_ += firsts.size();
    }
    const LabelId id = size();
    labels_.push_back(label);
    LabelId* last = &firsts[label.box.box];
    while (*last != no_label) last = &labels_[*last].sibling;
    *last = id;
}

LabelCourse FlowLabels::course(const FlowLabel& label, const Vec3& from, int borders_ahead) const {
    const FlowLabel& turn = label.bend == no_label ? label : labels_[label.bend];
    const Vec3 bend = turn.portal.crossing(from, label.multiplier, label.beyond, label.beyond_multiplier);
    const Vec3 out = label.bend == no_label ? bend : label.portal.crossing(from, bend);
    // No waypoint lies far past a border between areas, so an estimate that is too low there would cost a detour.
    const bool at_border = borders_ahead > 0 && turn.bend == no_label && turn.portal.across >= 0;
    const double rest = at_border ? turn.transition_cost +
                                        estimate(labels_[turn.parent], turn.portal.behind(bend), borders_ahead - 1) +
                                        inset * turn.beyond_multiplier
                                  : label.beyond_multiplier * distance(bend, label.beyond) + label.beyond_cost;
    return {bend, rest, label.multiplier * (distance(from, out) + distance(out, bend)) + rest};
}

double FlowLabels::estimate(const FlowLabel& label, const Vec3& from, int borders_ahead) const {
    const double by_exit =
        label.cost + least_gain(label.cost) + label.multiplier * distance(from, label.portal.before(label.exit));
    return std::max(std::min(course(label, from, borders_ahead).cost, by_exit), least_estimate(label, from));
}

FlowLabels::Choice FlowLabels::best(const BoxRef& box, const Vec3& from) const {
    Choice best;
    for (LabelId id = first_of(box); id != no_label && labels_[id].cost < best.cost; id = labels_[id].sibling) {
        if (least_estimate(labels_[id], from) >= best.cost) continue;
        const double cost = estimate(labels_[id], from);
        if (cost < best.cost) best = {id, cost};
    }
    return best;
}

bool FlowLabels::is_below(const BoxRef& box, const Vec3& from, double limit) const {
    for (LabelId id = first_of(box); id != no_label && labels_[id].cost < limit; id = labels_[id].sibling) {
        if (least_estimate(labels_[id], from) < limit && estimate(labels_[id], from) < limit) return true;
    }
    return false;
}

LabelPoint FlowLabels::widest_detour(LabelId first, const Vec3& from, const LabelPoint& to) const {
    LabelPoint widest;
    double longest = 0;
    LabelId id = first;
    for (int left = most_portals_ahead; left > 0 && id != to.label; --left, id = labels_[id].parent) {
        const Vec3 at = labels_[id].portal.crossing(from, to.at);
        const double total = distance(from, at) + distance(at, to.at);
        if (total < longest - 1e-9) continue;
        longest = total;
        widest = {id, at};
    }
    return widest;
}

bool FlowLabels::turns_back(const FlowLabel& label) const {
    const FlowLabel* here = &label;
    for (int left = most_portals_ahead; left > 0 && here->kind == FlowLabel::Kind::portal; --left) {
        here = &labels_[here->parent];
        if (here->multiplier != label.multiplier) return false;
        if (here->box == label.box) return true;
    }
    return false;
}

std::optional<BoxRef> FlowLabels::follow_line(const Travel& travel, const Place& from, const Vec3& to,
                                              double limit) const {
    const BackwardGraph graph(travel);
    const Vec3 line = to - from.at;
    const AreaId own = graph.area_of(from.box);
    BoxRef here = from.box;
    VoxelBox box = graph.shape(here);
    for (BoxExit exit = exit_from_box(box, from.at, line); exit.fraction < 1;
         exit = exit_from_box(box, from.at, line)) {
        const std::optional<BoxRef> next = graph.neighbour_holding(here, exit.voxel);
        if (!next || first_of(*next) == no_label || labels_[first_of(*next)].cost >= limit) return std::nullopt;
        const VoxelBox next_box = graph.shape(*next);
        if (!clears_portal(box.clipped(next_box), exit, from.at, line)) return std::nullopt;
        const AreaId area = graph.area_of(*next);
        if (area != own) {
            const bool ends = (1 - exit.fraction) * length(line) < 4 * inset;
            if (travel.medium_of(area) != travel.medium_of(own)) return std::nullopt;
            if (graph.multiplier(area) != graph.multiplier(own) && !ends) return std::nullopt;
        }
        here = *next;
        box = next_box;
    }
    return here;
}

std::size_t FlowLabels::heap_bytes() const {
    return detail::heap_bytes(labels_) + detail::heap_bytes(first_) + detail::heap_bytes(slots_) +
           boxes_ * sizeof(LabelId);
}

}  // namespace nav::detail
