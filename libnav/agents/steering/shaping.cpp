#include "agents/steering/shaping.h"

namespace nav::detail {
namespace {

/// In spacings: how far an agent sees others coming.
constexpr double sight_range = 2.5;
/// Those ahead can slow an agent to this share of its speed, but never stop it.
constexpr double least_pace = 0.3;

Vec3 across(const Vec3& v, const Vec3& forward) {
    return v - forward * dot(v, forward);
}

/// A unit vector at right angles to `v`, which is not 0. Opposite vectors get opposite ones.
Vec3 side_of(const Vec3& v) {
    const Vec3 side = cross(v, std::abs(v.y) < 0.9 * length(v) ? Vec3{0, 1, 0} : Vec3{1, 0, 0});
    return side / length(side);
}

/// Parts two agents that are at the very same point, each pair in a direction of its own.
Vec3 parting(AgentId own, AgentId other, const Vec3& forward) {
    const std::uint64_t bits = (own + other) * 0x9e3779b97f4a7c15ULL;
    const auto part = [&](int shift) { return static_cast<double>(bits >> shift & 0xff) - 127.5; };
    const Vec3 side = side_of(forward);
    const Vec3 way = side * part(56) + cross(forward, side) * part(48);
    return way / (own < other ? length(way) : -length(way));
}

}  // namespace

Shaping::Shaping(const Airspace& space, const CrowdOptions& options)
    : space_(&space),
      options_(options),
      spacing_(options.spacing.value_or(0)),
      keeps_apart_(spacing_ > 0 && options.separation + options.avoidance > 0),
      neighbours_(spacing_ * (options.avoidance > 0 ? sight_range : 1)) {}

void Shaping::begin_tick(std::size_t agents, double seconds) {
    seconds_ = seconds;
    if (!keeps_apart_) return;
    neighbours_.reset(agents);
    reactions_.resize(agents);
    askers_ = std::exchange(asked_, 0);
    const std::size_t limit = options_.reactions_per_tick;
    first_turn_ = askers_ > limit ? (first_turn_ + limit) % askers_ : 0;
}

Urge Shaping::urge(Agent& agent, const Party* party) {
    const Vec3 ahead = agent.course.leg().to - agent.view.position;
    const double left = length(ahead);
    Urge urge;
    if (!(left > 0)) return urge;
    const Vec3 forward = ahead / left;
    if (keeps_apart_ && agent.avoids) urge = react(agent, forward);
    if (party != nullptr) keep_formation(agent, *party, forward, urge);
    urge.aside = across(urge.aside, forward);
    // The last stretch to a goal or a transition is flown straight, whoever else is there.
    if (agent.course.leg().end != CourseLeg::End::bend && left < spacing_) urge.aside = {};
    return urge;
}

/// Ten times the agents in one level have a hundred times the encounters, so a large crowd cannot look at all of them
/// in every tick.
Urge Shaping::react(const Agent& agent, const Vec3& forward) {
    const std::size_t place = asked_++;
    const std::size_t turn = place >= first_turn_ ? place - first_turn_ : place + askers_ - first_turn_;
    Reaction& last = reactions_[Roster::record_of(agent.id)];
    const std::size_t limit = options_.reactions_per_tick;
    if (limit == 0 || turn < limit) last = {agent.id, keep_apart(agent, forward), spacing_};
    if (last.agent != agent.id || last.range <= 0) return {};
    last.range -= agent.top_speed * seconds_;
    return last.urge;
}

Urge Shaping::keep_apart(const Agent& agent, const Vec3& forward) const {
    Urge urge;
    const Vec3 velocity = forward * agent.top_speed;
    const double slight = 1e-6 * spacing_;
    Vec3 push;
    neighbours_.around(agent, [&](const Neighbours::Entry& other) {
        const Vec3 away = agent.view.position - other.position;
        const double apart = length(away);
        if (apart < spacing_) {
            const Vec3 direction = apart > slight ? away / apart : parting(agent.id, other.id, forward);
            push = push + direction * (2 * options_.separation * (1 - apart / spacing_));
        }
        const Vec3 closing = velocity - other.velocity;
        if (dot(closing, away) >= -slight * agent.top_speed) return;
        // Where the agent would be, seen from the other, when they are nearest.
        const Vec3 miss = away - closing * (dot(closing, away) / dot(closing, closing));
        const double missed_by = length(miss);
        if (missed_by >= spacing_) return;
        const double urgency = std::min(1.0, length(closing) / agent.top_speed) * (1 - missed_by / spacing_);
        const Vec3 dodge = missed_by > slight ? miss / missed_by : side_of(closing);
        urge.aside = urge.aside + dodge * (2 * options_.avoidance * urgency);
    });
    urge.aside = urge.aside + push;
    urge.pace = std::clamp(1 + dot(push, forward), least_pace, 1.0);
    return urge;
}

void Shaping::keep_formation(Agent& agent, const Party& party, const Vec3& forward, Urge& urge) const {
    urge.aside = urge.aside + party.heading * (0.25 * options_.alignment);
    if (options_.cohesion == 0) return;
    // Errors are made up over this distance. Less than a step would overshoot.
    const double span =
        std::max(std::max(spacing_, space_->voxel_size()) / options_.cohesion, 4 * agent.top_speed * seconds_);
    const Vec3& at = agent.view.position;
    const Vec3 off_place = across(party.centre + agent.membership.offset - at, forward);
    space_->find_room(agent);
    // The formation folds up as far as the walls demand.
    const Vec3 pull = space_->reach(agent, at, at + off_place * std::min(1.0, span / length(off_place))) - at;
    urge.aside = urge.aside + pull * (2 / span);
    const double lead = party.last - way_left(*space_, agent);
    urge.pace *= std::clamp(1 - lead / (3 * span), 0.0, 1.0);
}

}  // namespace nav::detail
