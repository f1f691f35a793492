#include "agents/steering/bodies.h"

#include "agents/motion/solid_axis.h"
#include "agents/steering/groups.h"
#include "agents/steering/sides.h"
#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Bodies keep this share of their radius free besides, so that rounding never makes them touch.
constexpr double spare_radius = 0.01;
/// A body that others cannot send aside claims where it will be within this many seconds.
constexpr double warning_time = 0.8;
/// A body that has been held up for this many seconds gives way to all travelling bodies, in case they have no room to
/// give way to it. It does so for as long again, and then until it is in nobody's way.
constexpr double deferring_time = 1.5;
/// A herder waits this many seconds longer for each body in its file, since a packed file loosens from its far end.
constexpr double loosening_time = 0.75;
/// A body's drift is its mean velocity over about this many seconds.
constexpr double drifting_time = 0.2;
/// A member of a group that has been in another body's way ignores its formation for this many seconds.
constexpr double hurrying_time = 0.5;

enum Standing : std::uint8_t { unyielding, travelling, deferring, resting };

bool is_at_transition(const Agent& agent) {
    return agent.waypoints.active() && agent.waypoints.leg().end == WaypointLeg::End::transition &&
           agent.waypoints.leg().to == agent.view.position;
}

}  // namespace

void Bodies::begin_tick(double seconds) {
    seconds_ = seconds;
    movers_.clear();
    claims_.clear();
}

void Bodies::add(Agent& agent, const Vec3& wish, bool lingers) {
    Body& body = *agent.body;
    const Vec3& at = agent.view.position;
    const bool steers_itself = body.external || agent.winged();
    const bool waits_for_exit =
        !steers_itself && (agent.acting() || (is_at_transition(agent) && body.velocity == Vec3{}));
    body.holds_exit = waits_for_exit && (body.holds_exit || !solid_);
    Mover mover{&agent, at, wish, steers_itself ? body.velocity : wish, {resting, -1 - body.priority, 0}};
    mover.is_fixed = steers_itself || body.holds_exit || agent.stranded || agent.top_speed == 0;
    if (solid_ && agent.waypoints.active() && !lingers) {
        mover.cost_left = cost_left(agent);
        // Of two that defer, the one that was held up last lets the other try.
        mover.rank = body.defers_for > 0 ? Rank{deferring, 0, body.defers_for}
                                         : Rank{travelling, -1 - body.priority, *mover.cost_left};
    }
    if (steers_itself) mover.rank = {unyielding, 0, 0};
    if (body.herds_for > 0 && agent.waypoints.active() && wish != Vec3{}) mover.herder = &agent;
    movers_.push_back(mover);

    // No claim grows by more than twice the step in a tick. The rest of the range is for seeing others come.
    const double fastest = std::min(length(body.velocity) + body.acceleration * seconds_,
                                    std::max(agent.top_speed, length(body.velocity)));
    const double range = 2 * fastest * seconds_ + 0.5 * agent.radius() + 0.1 * length(body.velocity);
    const BodyAxis axis = solid_axis_of(*agent.view.profile);
    const Vec3 half_height = (axis.high - axis.low) / 2;
    claims_.push_back(
        {at + axis.low + half_height,
         steers_itself ? body.velocity * warning_time : stopping_offset(body.velocity, body.acceleration, 0),
         agent.radius() * (1 + spare_radius), range, agent.id, half_height});
    if (solid_ && waits_for_exit) add_exit(agent);
}

void Bodies::add_exit(Agent& agent) {
    const Vec3& exit = agent.waypoints.transition().to;
    movers_.push_back({.agent = &agent, .from = exit, .rank = movers_.back().rank, .is_exit = true, .is_fixed = true});
    const Claim own = claims_.back();
    claims_.push_back(
        {exit + (own.from - agent.view.position), {}, own.radius, agent.radius(), agent.id, own.half_height});
}

void Bodies::move() {
    if (solid_) {
        neighbours_.find(claims_);
        order_.clear();
        for (std::uint32_t number = 0; number < movers_.size(); ++number) {
            if (neighbours_.of(number).empty() && !movers_[number].is_exit) continue;
            order_.emplace_back(movers_[number].rank, number);
            dodge(number);
        }
        std::ranges::sort(order_);
        for (const auto& entry : order_) decide(entry.second);
        for (const auto& entry : order_) jostle(movers_[entry.second]);
    }
    for (std::size_t number = 0; number < movers_.size(); ++number) move_one(number);
}

/// Reserves the exit of a transition for the waiting body, once no other claim overlaps it. Others then keep out.
void Bodies::grant_exit(std::size_t number) {
    // The agent's own mover comes just before its exit.
    if (movers_[number - 1].gives_way) return;
    Body& body = *movers_[number].agent->body;
    body.holds_exit =
        body.holds_exit || std::ranges::none_of(neighbours_.of(number), [&](const Nearness& near) {
            return near.gap < 0 && (!movers_[near.other].is_exit || movers_[near.other].agent->body->holds_exit);
        });
    movers_[number - 1].is_fixed = body.holds_exit;
}

/// Turns a body's wish away from those that it is closing on, before it has to brake, and out of those that it
/// overlaps.
void Bodies::dodge(std::size_t number) {
    Mover& mover = movers_[number];
    if (mover.is_fixed) return;
    const Agent& agent = *mover.agent;
    const double speed = length(mover.wish);
    const Vec3 up = agent.space->upright(agent);
    Vec3 aside;
    Vec3 apart;
    for (const Nearness& near : neighbours_.of(number)) {
        const Mover& other = movers_[near.other];
        if (other.is_exit) continue;
        const double width = claims_[number].radius + claims_[near.other].radius;
        const Vec3 between = offset_between(claims_[number], claims_[near.other]);
        if (near.gap < -spare_radius * width / 2 && length(between) < width)
            apart = apart - near.towards * std::min(1.0, 0.2 - near.gap / width);
        const Vec3 closing = across(mover.wish - other.agent->body->velocity, up);
        if (!agent.avoids || mover.herder != nullptr || dot(mover.wish, between) <= 0 || dot(closing, between) <= 0)
            continue;
        const Vec3 miss = across(between, closing / length(closing));
        const double missed_by = length(miss) / (1.2 * width);
        if (missed_by >= 1) continue;
        // Bodies that meet head on both keep to the same hand.
        const Vec3 side = direction_of(side_of(closing, up) * (0.1 * width) - miss);
        // One long step must not carry a body much farther aside than it needs.
        const double urgency = std::min({1.0, length(closing) / speed, 1.5 * width / (speed * seconds_)});
        aside = aside + side * ((1 - missed_by) * urgency);
    }
    if (aside != Vec3{})
        mover.wish = direction_of(mover.wish / speed + aside * (avoidance_ / std::max(1.0, length(aside)))) * speed;
    if (apart != Vec3{})
        mover.wish = direction_of(apart) * (agent.top_speed * std::min(1.0, length(apart))) + mover.wish * 0.25;
}

void Bodies::move_one(std::size_t number) {
    const Mover& mover = movers_[number];
    Agent& agent = *mover.agent;
    Body& body = *agent.body;
    if (mover.is_exit || body.external || agent.winged()) return;
    if (agent.acting() || agent.stranded || (body.velocity == Vec3{} && mover.wish == Vec3{})) {
        body.velocity = {};
        return;
    }
    fences_.clear();
    for (const Nearness& near : neighbours_of(number)) {
        const Mover& other = movers_[near.other];
        if (other.is_exit && !other.agent->body->holds_exit) continue;
        // Bodies that are inside each other already would hold each other fast.
        if (!other.is_exit && length(offset_between(claims_[number], claims_[near.other])) <
                                  0.99 * (agent.radius() + other.agent->radius()))
            continue;
        fences_.push_back({near.towards, near.depth + std::max(0.0, near.gap) / 2});
    }
    agent.space->find_free_box(agent);
    // The line to a waypoint follows the ground already.
    const Vec3 wish = mover.wish == mover.intent ? mover.wish : agent.space->along_ground(agent, mover.wish);
    body.velocity = safe_velocity(agent, wish, seconds_, fences_);
    Vec3 to = mover.from + body.velocity * seconds_;
    // A braking line is blocked only if the world has changed, or the game has moved the body.
    if (!agent.space->can_fly(agent, mover.from, to)) {
        to = mover.from;
        body.velocity = {};
    }
    if (agent.waypoints.active() && distance(to, agent.waypoints.leg().to) < 1e-9 * agent.space->voxel_size())
        to = agent.waypoints.leg().to;
    agent.move_to(to, seconds_);

    body.defers_for -= seconds_;
    if (mover.gives_way && std::get<0>(mover.rank) == deferring)
        body.defers_for = std::max(body.defers_for, deferring_time / 2);
    body.hurries_for = mover.gives_way ? hurrying_time : body.hurries_for - seconds_;
    body.drift = lerp(body.drift, body.velocity, std::min(0.25, seconds_ / drifting_time));
    const bool is_slow = dot(body.velocity, mover.intent) < 0.1 * dot(mover.intent, mover.intent);
    const bool is_held = !mover.gives_way && agent.waypoints.active() && (is_slow || body.dithers());
    body.held_for = is_held ? body.held_for + seconds_ : std::max(0.0, body.held_for - seconds_);
    body.herds_for = is_held && body.held_for > herding_time ? 2 * herding_time : body.herds_for - seconds_;
    if (body.held_for <= deferring_time + loosening_time * mover.file_length) return;
    body.defers_for = deferring_time;
    body.held_for = 0;
}

}  // namespace nav::detail
