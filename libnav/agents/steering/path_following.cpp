#include "agents/steering/path_following.h"

#include "geometry/distance.h"
#include "query/trajectory/course.h"

namespace nav::detail {
namespace {

/// The tangent of the widest turn off a leg. Below 60 degrees, every step that is shorter than the leg gets nearer to
/// the leg's end, so other agents can never keep an agent from it.
constexpr double widest_swerve = 1.5;
/// Lateral steering below this is ignored, which saves the rays that would test it.
constexpr double slightest_swerve = 0.02;
constexpr int most_bends_in_a_tick = 16;

}  // namespace

bool PathFollowing::prepare(Agent& agent) {
    Waypoints& waypoints = agent.waypoints;
    if (!waypoints.active() || agent.acting()) return false;
    const Vec3& at = agent.view.position;
    while (waypoints.leg().end == WaypointLeg::End::bend && waypoints.leg().to == at) pass_bend(agent);
    notice_finish(agent);
    if (try_arrival(agent)) return false;
    if (waypoints.leg().to != at) return true;
    if (waypoints.leg().end == WaypointLeg::End::finish) {
        // The target has moved on, or the path was a partial one.
        if (!agent.view.sees_goal) agents_->drop_waypoints(agent);
        planner_->ask_review(agent);
    } else if (!agent.unchecked && (!agent.body || agent.body->holds_exit)) {
        agents_->begin_action(agent, waypoints.transition());
    }
    return false;
}

void PathFollowing::fly(Agent& agent, const Steering& steering, double seconds) {
    const double step = agent.top_speed * steering.speed_factor * seconds;
    if (!(step > 0)) return;
    const Vec3 from = agent.view.position;
    const Vec3 ahead = agent.waypoints.leg().to - from;
    // Where there is no room for the whole swerve, a part of it keeps the heading steadier than none.
    agent.lateral = steering.lateral;
    bool has_swerved = swerve(agent, agent.lateral, step);
    for (int retries = 2; retries > 0 && !has_swerved; --retries) {
        agent.lateral = agent.lateral * 0.6;
        has_swerved = swerve(agent, agent.lateral, step);
    }
    if (!has_swerved) {
        agent.lateral = {};
        follow_legs(agent, step);
    }
    const Vec3 moved = agent.view.position - from;
    const double flown = length(moved);
    if (flown > 0) {
        agent.view.facing = agent.view.heading = moved / flown;
        agent.view.speed = flown / seconds;
        agent.progress.direction = length(ahead) > step ? ahead / length(ahead) : agent.view.heading;
        agent.progress.gain += dot(moved, agent.progress.direction);
        // Time lost by slowing down on purpose, or at a bend, does not count towards being stuck.
        agent.progress.seconds += flown / agent.top_speed;
    }
    notice_finish(agent);
    try_arrival(agent);
}

Vec3 PathFollowing::wish_of(Agent& agent, const Steering& steering, double seconds) {
    Waypoints& waypoints = agent.waypoints;
    const FreeSpace& space = *agent.space;
    const Vec3& at = agent.view.position;
    // Some of the acceleration is kept for steering.
    const double braking = 0.8 * std::min(agent.body->acceleration, 1e12);
    const double speed = length(agent.body->velocity);
    const double near =
        speed * speed / braking + speed * seconds + 4 * agent.radius() + space.voxel_size() + length(agent.place);
    const auto is_near_bend = [&] {
        return waypoints.leg().end == WaypointLeg::End::bend && distance(at, waypoints.leg().to) < near;
    };
    // A body on a detour has drifted out of sight of its waypoint once, and must slow down so as not to do it again.
    const Vec3 stop = at + agent.body->velocity * (speed / (2 * braking));
    while (is_near_bend() && may_skip_bend(agent, at, space.voxel_size()) &&
           (!waypoints.on_detour() || may_skip_bend(agent, stop, Bounds::infinity)))
        pass_bend(agent);

    Vec3 aim = waypoints.leg().to;
    double last_speed = 0;
    if (waypoints.leg().end == WaypointLeg::End::bend) {
        const Vec3 outward = outward_at(at, aim, waypoints.next().to);
        if (!waypoints.on_detour())
            last_speed = std::sqrt(2 * braking * space.voxel_size() / (dot(outward, outward) + 1e-9));
        // A body that aims at the very corner has to brake whenever it drifts inwards.
        const Vec3 wide = aim + direction_of(outward) * (0.3 * space.voxel_size());
        if (is_near_bend() && space.can_fly(agent, at, wide) && space.can_fly(agent, wide, waypoints.next().to) &&
            space.can_fly(agent, wide, aim))
            aim = wide;
    }
    const double left = distance(at, aim);
    if (left == 0) return {};
    const double half_step = braking * seconds / 2;
    const double squared = last_speed * last_speed + 2 * braking * left;
    double pace = std::min(agent.top_speed * steering.speed_factor,
                           squared / (std::sqrt(squared + half_step * half_step) + half_step));
    const Vec3 forward = (aim - at) / left;
    if (pace * seconds > left) {
        // A body that passed a bend to where it cannot see the next would turn back, and pass it again.
        pace = std::min(pace, left / seconds + speed / 2);
        if (last_speed == 0 || !may_skip_bend(agent, at + forward * (pace * seconds), space.voxel_size()))
            pace = left / seconds;
        return forward * pace;
    }
    const double sideways = length(steering.lateral);
    if (sideways < slightest_swerve) return forward * pace;
    const Vec3 direction = direction_of(forward + steering.lateral * std::min(1.0, widest_swerve / sideways));
    const Vec3 ahead = at + direction * (pace * seconds + speed * speed / braking);
    return (space.can_fly(agent, at, ahead) && space.can_fly(agent, ahead, aim) ? direction : forward) * pace;
}

Vec3 PathFollowing::wish_to_return(const Agent& agent) {
    const Vec3& at = agent.view.position;
    const Vec3& post = agent.view.destination;
    const double excess = distance(at, post) - agent.body->settled_at;
    if (excess < 0.05 * agent.radius() || !agent.space->can_fly(agent, at, post)) return {};
    return direction_of(post - at) *
           std::min({0.5 * agent.top_speed, excess + agent.radius(), std::sqrt(agent.body->acceleration * excess)});
}

void PathFollowing::note_move(Agent& agent, const Vec3& from) {
    Waypoints& waypoints = agent.waypoints;
    if (!waypoints.active() || agent.acting()) return;
    const Vec3& at = agent.view.position;
    if (at != from && !agent.unchecked && !agent.space->can_fly(agent, at, waypoints.leg().to)) {
        if (waypoints.leg().end == WaypointLeg::End::bend && may_skip_bend(agent, at, agent.space->voxel_size())) {
            pass_bend(agent);
        } else if (!Planner::rejoin(agent, from)) {
            return planner_->replan(agent);
        }
    }
    // A body keeps slightly off walls, so it cannot reach a bend that lies on one.
    const double left = distance(at, waypoints.leg().to);
    if (waypoints.leg().end == WaypointLeg::End::bend && left > 0 && left < 0.02 * agent.space->voxel_size() &&
        distance(at, from) < 1e-3 * left)
        return planner_->replan(agent);

    notice_finish(agent);
    try_arrival(agent);
}

/// Whether the agent can fly from `from` to the waypoint after its next, for at most `tolerance` more.
bool PathFollowing::may_skip_bend(const Agent& agent, const Vec3& from, double tolerance) {
    const FreeSpace& space = *agent.space;
    const WaypointLeg& leg = agent.waypoints.leg();
    const WaypointLeg& next = agent.waypoints.next();
    const bool costs_no_more =
        space.state().areas->plain() || space.cost(agent, from, next.to) + next.cost_after <=
                                            space.cost(agent, from, leg.to) + leg.cost_after + tolerance;
    return costs_no_more && space.can_fly(agent, from, next.to);
}

/// Takes a step that deviates from the leg. Returns false, having changed nothing, when there is no room for it.
bool PathFollowing::swerve(Agent& agent, const Vec3& lateral, double step) {
    if (dot(lateral, lateral) < slightest_swerve * slightest_swerve) return false;
    Waypoints& waypoints = agent.waypoints;
    const Vec3 from = agent.view.position;
    const Vec3 end = waypoints.leg().to;
    const double left = distance(from, end);
    if (left <= step) return false;
    agent.space->find_free_box(agent);
    const Vec3 direction = (end - from) / left + lateral * std::min(1.0, widest_swerve / length(lateral));
    const Vec3 to = from + direction * (step / length(direction));
    if (!agent.space->can_fly(agent, from, to) || !agent.space->can_fly(agent, to, end)) return false;
    const bool plain = agent.space->state().areas->plain();
    if (!plain && agent.space->cost(agent, to, end) >= agent.space->cost(agent, from, end)) return false;
    agent.view.position = to;

    // An agent near a bend may skip it, so that a crowd does not funnel through one point.
    if (waypoints.leg().end != WaypointLeg::End::bend || left > 2 * spacing_ + length(agent.place)) return true;
    if (may_skip_bend(agent, to, 0)) pass_bend(agent);
    return true;
}

void PathFollowing::follow_legs(Agent& agent, double step) {
    const Vec3 from = agent.view.position;
    Vec3& at = agent.view.position;
    for (int bends = 0; bends < most_bends_in_a_tick; ++bends) {
        const WaypointLeg leg = agent.waypoints.leg();
        const double left = distance(at, leg.to);
        const Vec3 to = left <= step ? leg.to : lerp(at, leg.to, step / left);
        if ((bends > 0 || agent.unchecked) && !agent.space->can_fly(agent, from, to)) return;
        at = to;
        if (left > step || leg.end != WaypointLeg::End::bend) return;
        step -= left;
        pass_bend(agent);
    }
}

void PathFollowing::pass_bend(Agent& agent) {
    agent.waypoints.advance();
    agent.sight_test_in = 0;
}

/// The last leg of a guide is the straight line to the goal, and needs no lease.
void PathFollowing::notice_finish(Agent& agent) {
    const WaypointLeg& leg = agent.waypoints.leg();
    if (agent.view.sees_goal || agent.unchecked || leg.end != WaypointLeg::End::finish) return;
    if (leg.to == agent.view.destination) agents_->fly_direct(agent);
}

bool PathFollowing::try_arrival(Agent& agent) {
    if (!agent.view.sees_goal || agent.aim_outdated || agent.unchecked) return false;
    if (distance(agent.view.position, agent.view.destination) > agent.arrival_distance) return false;
    agents_->end_journey(agent, JourneyState::arrived);
    return true;
}

}  // namespace nav::detail
