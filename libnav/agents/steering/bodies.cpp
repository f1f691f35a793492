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
/// A body that has been held up for this many seconds gives way to all travelling bodies for as long again, in case
/// they have no room to give way to it.
constexpr double deferring_time = 1.5;
/// A body that has been held up for this many seconds drives others ahead of it, until it has met none for twice as
/// long.
constexpr double herding_time = 0.3;
/// A member of a group that has been in another body's way ignores its formation for this many seconds.
constexpr double hurrying_time = 0.5;

enum Standing : std::uint8_t { unyielding, travelling, deferring, resting };

bool has_settled_at_goal_of(const Agent& settled, const Agent& coming) {
    return settled.view.arrived() && coming.view.sees_goal && coming.under_way() &&
           distance(settled.view.destination, coming.view.destination) <= coming.arrival_distance + coming.radius();
}

/// Returns the direction in which the herder's route runs at `at`.
Vec3 route_direction(const Agent& herder, const Vec3& at) {
    const WaypointLeg& leg = herder.waypoints.leg();
    const Vec3 forward = direction_of(leg.to - herder.view.position);
    const bool is_at_bend = leg.end == WaypointLeg::End::bend && dot(leg.to - at, forward) < herder.radius();
    return is_at_bend ? direction_of(herder.waypoints.next().to - leg.to) : forward;
}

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
    if (solid_ && agent.waypoints.active() && !lingers)
        mover.rank = {body.defers_for > 0 ? deferring : travelling, -1 - body.priority, cost_left(agent)};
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

void Bodies::decide(std::uint32_t number) {
    if (movers_[number].is_exit) grant_exit(number);
    if (std::exchange(movers_[number].is_decided, true) || (movers_[number].is_exit && movers_[number - 1].gives_way))
        return;
    // A body that only returns to its place drives nobody from theirs.
    if (!movers_[number].is_fixed && movers_[number].agent->view.arrived()) return;
    waiting_.assign(1, number);
    for (std::size_t next = 0; next < waiting_.size(); ++next) {
        for (const Nearness& near : neighbours_.of(waiting_[next])) {
            const Mover& mover = movers_[waiting_[next]];
            if (!(mover.herder != nullptr && drive_ahead(mover, near))) {
                if (!send_aside(waiting_[next], near)) continue;
                movers_[near.other].herder = nullptr;
            }

            movers_[near.other].is_decided = movers_[near.other].gives_way = true;
            waiting_.push_back(near.other);
        }
    }
}

/// Changes a neighbour's wish if it is in the mover's way and has to give way. Returns whether it did.
bool Bodies::send_aside(std::size_t number, const Nearness& near) {
    Mover& mover = movers_[number];
    Mover& other = movers_[near.other];
    const Agent& yielding = *other.agent;
    const double speed = length(mover.wish);
    const double reach = 0.5 * std::min(mover.agent->radius(), yielding.radius()) +
                         (mover.is_exit ? 0 : 2 * length(mover.agent->body->velocity) * seconds_);
    // A body that cannot stop, and an exit, need all of their claims free.
    const bool insists = mover.is_exit || (mover.is_fixed && speed > 0);
    const double pressing = insists ? yielding.top_speed : dot(mover.wish, near.towards);
    if (near.gap > reach || other.is_fixed || pressing <= 0.05 * speed) return false;
    if (!mover.is_fixed && has_settled_at_goal_of(yielding, *mover.agent)) {
        // Those that have settled close up, and are not driven from their goal.
        const Vec3 inwards = yielding.view.destination - other.from;
        mover.meets_settled = true;
        if (!other.is_decided)
            other.wish = inwards * std::min(2.0, 0.5 * yielding.top_speed / (length(inwards) + yielding.radius()));
        return false;
    }
    if (other.is_decided || (!mover.gives_way && !insists && dot(other.wish, near.towards) >= pressing)) return false;

    Vec3 away = near.towards;
    if (speed > 0) {
        const Vec3 up = yielding.space->upright(yielding);
        const Vec3 side = across(across(near.towards, mover.wish / speed), up);
        away = direction_of(near.towards +
                            (length(side) > 0.05 ? direction_of(side) : side_of(mover.wish, up) * -1) * 0.7);
    }
    const Vec3 kept = other.wish - near.towards * std::min(0.0, dot(other.wish, near.towards));
    const double wanted = std::clamp(1.3 * pressing, 0.3 * yielding.top_speed, yielding.top_speed);
    other.wish = kept * 0.5 + away * std::max(0.0, wanted - dot(kept, away) * 0.5);
    return true;
}

/// Bodies that only step aside wedge each other in a narrow place. Returns whether the neighbour was driven.
bool Bodies::drive_ahead(const Mover& mover, const Nearness& near) {
    Mover& other = movers_[near.other];
    const Agent& herder = *mover.herder;
    const double width = mover.agent->radius() + other.agent->radius();
    if (other.is_fixed || other.is_decided || near.gap > width / 2 || has_settled_at_goal_of(*other.agent, herder))
        return false;
    const Vec3 forward = route_direction(herder, other.from);
    const Vec3 between = other.from - mover.from;
    const Vec3 up = other.agent->space->upright(*other.agent);
    const Vec3 beside = across(across(between, forward), up);
    if (dot(between, forward) <= 0 || length(beside) > 1.1 * width) return false;
    if (dot(other.wish, forward) > 0.5 * other.agent->top_speed) {
        other.wish = direction_of(other.wish) * other.agent->top_speed;
    } else {
        const Vec3 side = length(beside) > 0.05 * width ? direction_of(beside) : side_of(forward, up);
        other.wish = direction_of(forward + side * 0.4) * other.agent->top_speed;
        herder.body->herds_for = 2 * herding_time;
    }
    other.herder = mover.herder;
    return true;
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
    for (const Nearness& near : solid_ ? neighbours_.of(number) : std::span<const Nearness>()) {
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
    body.hurries_for = mover.gives_way ? hurrying_time : body.hurries_for - seconds_;
    const bool is_held = !mover.gives_way && agent.waypoints.active() &&
                         dot(body.velocity, mover.intent) < 0.1 * dot(mover.intent, mover.intent);
    body.held_for = is_held ? body.held_for + seconds_ : std::max(0.0, body.held_for - seconds_);
    body.herds_for = is_held && body.held_for > herding_time ? 2 * herding_time : body.herds_for - seconds_;
    if (body.held_for > deferring_time) body.defers_for = std::exchange(body.held_for, 0);
}

}  // namespace nav::detail
