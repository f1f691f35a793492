#include "agents/steering/path_following.h"

#include "geometry/distance.h"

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
    } else if (!agent.unchecked) {
        agents_->begin_action(agent);
    }
    return false;
}

void PathFollowing::fly(Agent& agent, const Steering& steering, double seconds) {
    const double step = agent.top_speed * steering.speed_factor * seconds;
    if (!(step > 0)) return;
    const Vec3 from = agent.view.position;
    const Vec3 ahead = agent.waypoints.leg().to - from;
    if (!swerve(agent, steering.lateral, step)) follow_legs(agent, step);
    const Vec3 moved = agent.view.position - from;
    const double flown = length(moved);
    if (flown > 0) {
        agent.view.heading = moved / flown;
        agent.view.speed = flown / seconds;
        agent.progress.direction = length(ahead) > step ? ahead / length(ahead) : agent.view.heading;
        agent.progress.gain += dot(moved, agent.progress.direction);
        // Time lost by slowing down on purpose, or at a bend, does not count towards being stuck.
        agent.progress.seconds += flown / agent.top_speed;
    }
    notice_finish(agent);
    try_arrival(agent);
}

/// Takes a step that deviates from the leg. Returns false, having changed nothing, when there is no room for it.
bool PathFollowing::swerve(Agent& agent, const Vec3& lateral, double step) {
    if (dot(lateral, lateral) < slightest_swerve * slightest_swerve) return false;
    Waypoints& waypoints = agent.waypoints;
    const Vec3 from = agent.view.position;
    const Vec3 end = waypoints.leg().to;
    const double left = distance(from, end);
    if (left <= step) return false;
    space_->find_free_box(agent);
    const Vec3 direction = (end - from) / left + lateral * std::min(1.0, widest_swerve / length(lateral));
    const Vec3 to = from + direction * (step / length(direction));
    if (!space_->can_fly(agent, from, to) || !space_->can_fly(agent, to, end)) return false;
    const bool plain = space_->state().areas->plain();
    if (!plain && space_->cost(agent, to, end) >= space_->cost(agent, from, end)) return false;
    agent.view.position = to;

    // An agent near a bend may skip it, so that a crowd does not funnel through one point.
    if (waypoints.leg().end != WaypointLeg::End::bend || left > 2 * spacing_ + length(agent.membership.offset))
        return true;
    const WaypointLeg& next = waypoints.next();
    const bool costs_no_more = plain || space_->cost(agent, to, next.to) + next.cost_after <=
                                            space_->cost(agent, to, end) + waypoints.leg().cost_after;
    if (costs_no_more && space_->can_fly(agent, to, next.to)) pass_bend(agent);
    return true;
}

void PathFollowing::follow_legs(Agent& agent, double step) {
    const Vec3 from = agent.view.position;
    Vec3& at = agent.view.position;
    for (int bends = 0; bends < most_bends_in_a_tick; ++bends) {
        const WaypointLeg leg = agent.waypoints.leg();
        const double left = distance(at, leg.to);
        const Vec3 to = left <= step ? leg.to : lerp(at, leg.to, step / left);
        if ((bends > 0 || agent.unchecked) && !space_->can_fly(agent, from, to)) return;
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
