#include "agents/steering/behaviours.h"
#include "agents/steering/sides.h"
#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// An agent avoids others from this many spacings away.
constexpr double sight_range = 2.5;
/// Neighbours ahead can slow an agent to this share of its speed, but never stop it.
constexpr double least_speed_factor = 0.3;

}  // namespace

SteeringBehaviours::SteeringBehaviours(const CrowdOptions& options)
    : options_(options),
      spacing_(options.spacing.value_or(0)),
      keeps_apart_(!options.solid && spacing_ > 0 && options.separation + options.avoidance > 0),
      neighbours_(spacing_ * (options.avoidance > 0 ? sight_range : 1)) {}

void SteeringBehaviours::begin_tick(std::size_t agents, double seconds) {
    seconds_ = seconds;
    if (!keeps_apart_) return;
    neighbours_.reset(agents);
    reactions_.resize(agents);
    reacting_before_ = std::exchange(reacting_, 0);
    const std::size_t limit = options_.reactions_per_tick;
    first_turn_ = reacting_before_ > limit ? (first_turn_ + limit) % reacting_before_ : 0;
}

Steering SteeringBehaviours::steer(Agent& agent, const GroupMotion* motion) {
    const Vec3 ahead = agent.waypoints.leg().to - agent.view.position;
    const double left = length(ahead);
    Steering steering;
    if (!(left > 0)) return steering;
    const Vec3 forward = ahead / left;
    if (keeps_apart_ && agent.avoids) steering = react(agent, forward);
    if (motion != nullptr) keep_formation(agent, *motion, forward, steering);
    steering.lateral = across(steering.lateral, agent.space->upright(agent));
    // Following each reaction at once would swing the heading to and fro.
    constexpr double settling_time = 0.15;
    steering.lateral = across(lerp(agent.lateral, steering.lateral, std::min(1.0, seconds_ / settling_time)), forward);
    // The last stretch to a goal or a transition is flown straight, whoever else is there.
    if (agent.waypoints.leg().end != WaypointLeg::End::bend && left < spacing_) steering.lateral = {};
    agent.lateral = steering.lateral;
    return steering;
}

/// Ten times the agents in one level have a hundred times the encounters, so a large crowd cannot look at all of them
/// in every tick.
Steering SteeringBehaviours::react(const Agent& agent, const Vec3& forward) {
    const std::size_t place = reacting_++;
    const std::size_t turn = place >= first_turn_ ? place - first_turn_ : place + reacting_before_ - first_turn_;
    Reaction& last = reactions_[AgentTable::record_of(agent.id)];
    const std::size_t limit = options_.reactions_per_tick;
    if (limit == 0 || turn < limit) last = {agent.id, keep_apart(agent, forward), spacing_};
    if (last.agent != agent.id || last.range <= 0) return {};
    last.range -= agent.top_speed * seconds_;
    return last.steering;
}

Steering SteeringBehaviours::keep_apart(const Agent& agent, const Vec3& forward) const {
    Steering steering;
    const Vec3 velocity = forward * agent.top_speed;
    const double slight = 1e-6 * spacing_;
    Vec3 push;
    neighbours_.around(agent, [&](const NeighbourGrid::Entry& other) {
        const Vec3 away = agent.view.position - other.position;
        const double apart = length(away);
        if (apart < spacing_) {
            const Vec3 direction = apart > slight ? away / apart : separation_direction(agent.id, other.id, forward);
            push = push + direction * (2 * options_.separation * (1 - apart / spacing_));
        }
        const Vec3 closing = velocity - other.velocity;
        if (dot(closing, away) >= -slight * agent.top_speed) return;
        // `miss` is the agent's position relative to the other at their closest approach.
        const Vec3 miss = away - closing * (dot(closing, away) / dot(closing, closing));
        const Vec3 up = agent.space->upright(agent);
        const double missed_by = length(miss);
        if (missed_by >= spacing_) return;
        const double urgency = std::min(1.0, length(closing) / agent.top_speed) * (1 - missed_by / spacing_);
        const Vec3 dodge =
            length(across(miss, up)) > slight ? across(miss, up) / length(across(miss, up)) : side_of(closing, up);
        steering.lateral = steering.lateral + dodge * (2 * options_.avoidance * urgency);
    });
    steering.lateral = steering.lateral + push;
    steering.speed_factor = std::clamp(1 + dot(push, forward), least_speed_factor, 1.0);
    return steering;
}

void SteeringBehaviours::keep_formation(Agent& agent, const GroupMotion& motion, const Vec3& forward,
                                        Steering& steering) const {
    steering.lateral = steering.lateral + motion.heading * (0.25 * options_.alignment);
    if (options_.cohesion == 0 || (agent.body && agent.body->hurries_for > 0)) return;
    // An agent returns to its place in the formation over this distance. Less than a step would overshoot.
    const double span =
        std::max(std::max(spacing_, agent.space->voxel_size()) / options_.cohesion, 4 * agent.top_speed * seconds_);
    const Vec3& at = agent.view.position;
    const Vec3 off_place = across(motion.centre + agent.place - at, forward);
    agent.space->find_free_box(agent);
    // The formation folds up as far as the walls demand.
    const Vec3 pull = agent.space->reach(agent, at, at + off_place * std::min(1.0, span / length(off_place))) - at;
    steering.lateral = steering.lateral + pull * (2 / span);
    const double lead = motion.most_cost_left - cost_left(agent);
    steering.speed_factor *= std::clamp(1 - lead / (3 * span), 0.0, 1.0);
}

}  // namespace nav::detail
