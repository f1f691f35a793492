#include "query/flow/guidance.h"

namespace nav::detail {
namespace {

constexpr int most_corners_tried = 3;

/// Chooses a waypoint: on which gate, and on which side of it.
class WaypointChoice {
public:
    WaypointChoice(const Travel& travel, const Ways& ways, const Place& from, const Ways::Choice& choice)
        : travel_(travel),
          ways_(ways),
          from_(from),
          first_(choice.way),
          limit_(choice.cost - Ways::least_gain(choice.cost) / 2) {
        if (!look_ahead()) take_exit();
    }

    [[nodiscard]] const WayPoint& target() const { return target_; }
    [[nodiscard]] Vec3 waypoint() const {
        const FlowGate& gate = ways_[target_.way].gate;
        return behind_ ? gate.behind(target_.at) : gate.before(target_.at);
    }

private:
    bool look_ahead() {
        const Way& way = ways_[first_];
        WayPoint next{ways_.bend_of(first_), ways_.course(way, from_.at).bend};
        if (way.kind == Way::Kind::rule && stands_at(nearest_in(way.gate.opening, from_.at)) &&
            take({first_, nearest_in(way.gate.opening, from_.at)})) {
            return true;
        }
        if (way.beyond_way != no_way && take({way.beyond_way, way.beyond})) return true;
        const Vec3 bend = next.at;
        for (int tried = 0; tried < most_corners_tried && next.way != first_; ++tried) {
            if (take(next)) return true;
            next = ways_.widest_detour(first_, from_.at, next);
        }
        if (next.way != first_) {
            if (take(next)) return true;
            next = {first_, way.gate.crossing(from_.at, next.at)};
        }
        if (take(next) || (next.at != bend && take({first_, way.gate.crossing(from_.at, bend)}))) return true;
        // The estimate was too low here, and is right at the exit.
        return std::ranges::any_of(std::array{0.06, 0.2, 0.5}, [&](double share) {
            return take({first_, lerp(next.at, way.exit, share)});
        });
    }

    /// Always possible: see `Ways`.
    void take_exit() {
        const Way& way = ways_[first_];
        target_ = {first_, way.exit};
        behind_ = way.kind == Way::Kind::portal && (stands_at(way.exit) || sees(way.gate.behind(way.exit)));
    }

    bool take(const WayPoint& point) {
        const Way& way = ways_[point.way];
        const Vec3 before = way.gate.before(point.at);
        const Vec3 behind = way.gate.behind(point.at);
        target_ = point;
        behind_ = false;
        if (way.gate.across < 0) return sees(before);
        const BoxRef& entered = ways_[way.parent].box;
        if (entered == from_.box || !gains(entered, behind)) return false;
        if (way.kind == Way::Kind::rule) return sees(before);
        behind_ = sees(behind);
        // Shorter steps along a gate would creep.
        return behind_ || (distance(from_.at, before) > 4 * inset && sees(before) && gains(way.box, before));
    }

    [[nodiscard]] bool stands_at(const Vec3& on_gate) const {
        return distance(from_.at, ways_[first_].gate.before(on_gate)) < touching;
    }
    [[nodiscard]] bool sees(const Vec3& to) const { return ways_.follow_line(travel_, from_, to, limit_).has_value(); }
    [[nodiscard]] bool gains(const BoxRef& box, const Vec3& at) const { return ways_.is_below(box, at, limit_); }

    const Travel& travel_;
    const Ways& ways_;
    Place from_;
    WayId first_;
    /// The potential that a waypoint must be below.
    double limit_;
    WayPoint target_;
    bool behind_ = false;
};

}  // namespace

FlowSample guide(const Travel& travel, const Ways& ways, const Vec3& point, const Place& place,
                 const Ways::Choice& choice, const Vec3& goal) {
    const double scale = travel.world().agent.voxel_size;
    const WaypointChoice chosen(travel, ways, place, choice);
    const Way& target = ways[chosen.target().way];
    FlowSample sample{.status = PathStatus::found,
                      .waypoint = chosen.waypoint() * scale,
                      .cost = (choice.cost - Ways::least_gain(0)) * scale};
    if (target.next_transition != no_way) {
        const Way& next = ways[target.next_transition];
        const Vec3 at = &next == &target ? chosen.target().at : next.exit;
        const bool is_link = next.kind == Way::Kind::link;
        sample.transition = next.transition;
        sample.transition_from = is_link ? next.transition->from : next.gate.before(at) * scale;
        sample.transition_to = is_link ? next.transition->to : next.gate.behind(at) * scale;
    }
    if (target.kind == Way::Kind::goal) {
        sample.target = FlowTarget::goal;
        sample.waypoint = goal;
    } else if (target.kind != Way::Kind::portal) {
        sample.target = FlowTarget::transition;
        if (target.kind == Way::Kind::rule && distance(point, sample.transition_from) < touching * scale) {
            sample.transition_from = point;
        }
        sample.waypoint = sample.transition_from;
    }
    const double away = distance(point, sample.waypoint);
    if (away > 0) sample.heading = (sample.waypoint - point) / away;
    return sample;
}

}  // namespace nav::detail
