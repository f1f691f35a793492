#include "query/flow/sampling.h"

namespace nav::detail {
namespace {

constexpr int most_corners_tried = 3;

/// Chooses the portal on which a waypoint lies, and the side of that portal.
class WaypointChoice {
public:
    WaypointChoice(const Travel& travel, const FlowLabels& labels, const Place& from, const FlowLabels::Choice& choice)
        : travel_(travel),
          labels_(labels),
          from_(from),
          first_(choice.label),
          limit_(choice.cost - FlowLabels::least_gain(choice.cost) / 2) {
        if (!look_ahead()) take_exit();
    }

    [[nodiscard]] const LabelPoint& target() const { return target_; }
    [[nodiscard]] Vec3 waypoint() const {
        const FlowPortal& portal = labels_[target_.label].portal;
        return behind_ ? portal.behind(target_.at) : portal.before(target_.at);
    }

private:
    bool look_ahead() {
        const FlowLabel& label = labels_[first_];
        LabelPoint next{labels_.bend_of(first_), labels_.course(label, from_.at).bend};
        if (label.kind == FlowLabel::Kind::rule && stands_at(nearest_in(label.portal.opening, from_.at)) &&
            take({first_, nearest_in(label.portal.opening, from_.at)})) {
            return true;
        }
        if (label.beyond_label != no_label && take({label.beyond_label, label.beyond})) return true;
        const Vec3 bend = next.at;
        for (int tried = 0; tried < most_corners_tried && next.label != first_; ++tried) {
            if (take(next)) return true;
            next = labels_.widest_detour(first_, from_.at, next);
        }
        if (next.label != first_) {
            if (take(next)) return true;
            next = {first_, label.portal.crossing(from_.at, next.at)};
        }
        if (take(next) || (next.at != bend && take({first_, label.portal.crossing(from_.at, bend)}))) return true;
        // The estimate was too low at this point. It is exact at the exit, so try points nearer to that.
        return std::ranges::any_of(std::array{0.06, 0.2, 0.5}, [&](double share) {
            return take({first_, lerp(next.at, label.exit, share)});
        });
    }

    /// A step to the exit always lowers the potential; `FlowLabels` explains why.
    void take_exit() {
        const FlowLabel& label = labels_[first_];
        target_ = {first_, label.exit};
        behind_ =
            label.kind == FlowLabel::Kind::portal && (stands_at(label.exit) || sees(label.portal.behind(label.exit)));
    }

    bool take(const LabelPoint& point) {
        const FlowLabel& label = labels_[point.label];
        const Vec3 before = label.portal.before(point.at);
        const Vec3 behind = label.portal.behind(point.at);
        target_ = point;
        behind_ = false;
        if (label.portal.across < 0) return sees(before);
        const BoxRef& entered = labels_[label.parent].box;
        if (entered == from_.box || !gains(entered, behind)) return false;
        if (label.kind == FlowLabel::Kind::rule) return sees(before);
        behind_ = sees(behind);
        // With any shorter step, the agent would creep along the portal.
        return behind_ || (distance(from_.at, before) > 4 * inset && sees(before) && gains(label.box, before));
    }

    [[nodiscard]] bool stands_at(const Vec3& on_portal) const {
        return distance(from_.at, labels_[first_].portal.before(on_portal)) < touching;
    }
    [[nodiscard]] bool sees(const Vec3& to) const {
        return labels_.follow_line(travel_, from_, to, limit_).has_value();
    }
    [[nodiscard]] bool gains(const BoxRef& box, const Vec3& at) const { return labels_.is_below(box, at, limit_); }

    const Travel& travel_;
    const FlowLabels& labels_;
    Place from_;
    LabelId first_;
    /// The potential that a waypoint must be below.
    double limit_;
    LabelPoint target_;
    bool behind_ = false;
};

}  // namespace

FlowSample sample_at(const Travel& travel, const FlowLabels& labels, const Vec3& point, const Place& place,
                     const FlowLabels::Choice& choice, const Vec3& goal) {
    const double scale = travel.world().agent.voxel_size;
    const WaypointChoice chosen(travel, labels, place, choice);
    const FlowLabel& target = labels[chosen.target().label];
    FlowSample sample{.status = PathStatus::found,
                      .waypoint = chosen.waypoint() * scale,
                      .cost = (choice.cost - FlowLabels::least_gain(0)) * scale};
    if (target.next_transition != no_label) {
        const FlowLabel& next = labels[target.next_transition];
        const Vec3 at = &next == &target ? chosen.target().at : next.exit;
        const bool is_link = next.kind == FlowLabel::Kind::link;
        sample.transition = next.transition;
        sample.transition_from = is_link ? next.transition->from : next.portal.before(at) * scale;
        sample.transition_to = is_link ? next.transition->to : next.portal.behind(at) * scale;
    }
    if (target.kind == FlowLabel::Kind::goal) {
        sample.target = FlowTarget::goal;
        sample.waypoint = goal;
    } else if (target.kind != FlowLabel::Kind::portal) {
        sample.target = FlowTarget::transition;
        if (target.kind == FlowLabel::Kind::rule && distance(point, sample.transition_from) < touching * scale) {
            sample.transition_from = point;
        }
        sample.waypoint = sample.transition_from;
    }
    const double away = distance(point, sample.waypoint);
    if (away > 0) sample.heading = (sample.waypoint - point) / away;
    return sample;
}

}  // namespace nav::detail
