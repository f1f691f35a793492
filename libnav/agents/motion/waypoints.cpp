#include "agents/motion/waypoints.h"

#include "agents/motion/archived_types.h"
#include "query/path/staleness.h"
#include "world/graph/free_segment.h"
#include "world/graph/ray.h"
#include "world/graph/world_state.h"

namespace nav::detail {

bool leg_is_clear(const WorldState& world, const Vec3& from, const Vec3& to) {
    const Vec3 a = from / world.agent.voxel_size;
    const Vec3 b = to / world.agent.voxel_size;
    return !first_obstruction(world.cells, a, b) || keeps_to_free_voxels(world.cells, a, b);
}

constexpr auto last_of(Archive& /*archive*/, WaypointLeg::End /*kind*/) {
    return WaypointLeg::End::finish;
}

void WaypointLeg::transfer(Archive& archive) {
    archive(to, end, cost_after);
}

bool has_transition_for_each(std::span<const WaypointLeg> legs, std::size_t transitions) {
    constexpr auto kind = WaypointLeg::End::transition;
    return std::cmp_equal(std::ranges::count(legs, kind, &WaypointLeg::end), transitions) &&
           (legs.empty() || legs.back().end != kind);
}

void Waypoints::clear() {
    active_ = false;
    next_ = transition_ = 0;
    resumed_.reset();
    legs_.clear();
    transitions_.clear();
}

void Waypoints::fly_straight(const Vec3& from, const Vec3& to) {
    clear();
    active_ = true;
    leg_ = {to};
    origin_ = from;
    goal_ = to;
}

void Waypoints::follow(std::vector<WaypointLeg> legs, std::vector<Transition> transitions, const Vec3& goal) {
    clear();
    active_ = true;
    legs_ = std::move(legs);
    transitions_ = std::move(transitions);
    leg_ = legs_[next_++];
    origin_ = leg_.to;
    goal_ = goal;
}

void Waypoints::advance() {
    origin_ = leg_.end == WaypointLeg::End::transition ? transitions_[transition_++].to : leg_.to;
    leg_ = next();
    if (!resumed_) ++next_;
    resumed_.reset();
}

void Waypoints::take_detour(const Vec3& by, double cost) {
    resumed_ = leg_;
    leg_ = {by, WaypointLeg::End::bend, leg_.cost_after + cost};
}

bool Waypoints::still_open(const WorldState& world, Vec3 from,
                           const std::function<bool(const Vec3&, const Vec3&)>& accepts_leg,
                           const std::function<bool(const Transition&)>& accepts_transition) const {
    std::size_t transition = transition_;
    const auto open = [&](const WaypointLeg& leg) {
        if (!leg_is_clear(world, from, leg.to) || !accepts_leg(from, leg.to)) return false;
        from = leg.to;
        if (leg.end != WaypointLeg::End::transition) return true;
        from = transitions_[transition].to;
        return accepts_transition(transitions_[transition]) && still_works(world, transitions_[transition++]);
    };
    return open(leg_) && (!resumed_ || open(*resumed_)) && std::ranges::all_of(std::span(legs_).subspan(next_), open);
}

std::vector<Vec3> Waypoints::points(const Vec3& from) const {
    if (!active_) return {};
    std::vector<Vec3> points{from, leg_.to};
    if (resumed_) points.push_back(resumed_->to);
    for (const WaypointLeg& leg : std::span(legs_).subspan(next_)) points.push_back(leg.to);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

Path Waypoints::as_path(const Vec3& from) const {
    Path path;
    path.points.push_back(from);
    std::size_t transition = transition_;
    const auto add = [&](const WaypointLeg& leg) {
        const bool leaves = leg.end == WaypointLeg::End::transition;
        if (leaves) path.transitions.push_back({transitions_[transition++], path.points.size()});
        if (leg.to != from || leg.end != WaypointLeg::End::bend) path.points.push_back(leg.to);
    };
    add(leg_);
    if (resumed_) add(*resumed_);
    std::ranges::for_each(std::span(legs_).subspan(next_), add);
    return path;
}

void Waypoints::transfer(Archive& archive) {
    archive(leg_, active_, next_, transition_, origin_, goal_, resumed_, legs_, transitions_);
    if (!archive.is_reading() || !active_) return;
    archive.require(next_ <= legs_.size() && transition_ <= transitions_.size(), "a route");
    std::vector left{leg_};
    if (resumed_) left.push_back(*resumed_);
    left.insert(left.end(), legs_.begin() + static_cast<std::ptrdiff_t>(next_), legs_.end());
    archive.require(
        left.back().end == WaypointLeg::End::finish && has_transition_for_each(left, transitions_.size() - transition_),
        "a route");
}

}  // namespace nav::detail
