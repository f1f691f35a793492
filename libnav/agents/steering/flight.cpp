#include "agents/steering/flight.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// The tangent of the widest turn off the course. Below 60 degrees, every step that is shorter than the leg gets nearer
/// to its end, so no crowd can keep an agent from it.
constexpr double widest_swerve = 1.5;
/// An urge that is slighter than this is not worth a ray.
constexpr double slightest_swerve = 0.02;
constexpr int most_bends_in_a_tick = 16;

}  // namespace

bool Flight::prepare(Agent& agent) {
    Course& course = agent.course;
    if (!course.active() || agent.acting()) return false;
    const Vec3& at = agent.view.position;
    while (course.leg().end == CourseLeg::End::bend && course.leg().to == at) pass_bend(agent);
    notice_finish(agent);
    if (try_arrival(agent)) return false;
    if (course.leg().to != at) return true;
    if (course.leg().end == CourseLeg::End::finish) {
        // Its target has moved on, or the course was a partial one.
        if (!agent.view.sees_goal) roster_->drop_course(agent);
        planner_->ask_review(agent);
    } else if (!agent.unchecked) {
        roster_->begin_action(agent);
    }
    return false;
}

void Flight::fly(Agent& agent, const Urge& urge, double seconds) {
    const double step = agent.top_speed * urge.pace * seconds;
    if (!(step > 0)) return;
    const Vec3 from = agent.view.position;
    const Vec3 ahead = agent.course.leg().to - from;
    if (!swerve(agent, urge.aside, step)) keep_course(agent, step);
    const Vec3 moved = agent.view.position - from;
    const double flown = length(moved);
    if (flown > 0) {
        agent.view.heading = moved / flown;
        agent.view.speed = flown / seconds;
        agent.headway.wish = length(ahead) > step ? ahead / length(ahead) : agent.view.heading;
        agent.headway.gain += dot(moved, agent.headway.wish);
        // Time that it chose to lose, or lost at a bend, does not count against it.
        agent.headway.seconds += flown / agent.top_speed;
    }
    notice_finish(agent);
    try_arrival(agent);
}

/// Returns false, having changed nothing, when there is no room for that.
bool Flight::swerve(Agent& agent, const Vec3& aside, double step) {
    if (dot(aside, aside) < slightest_swerve * slightest_swerve) return false;
    Course& course = agent.course;
    const Vec3 from = agent.view.position;
    const Vec3 end = course.leg().to;
    const double left = distance(from, end);
    if (left <= step) return false;
    space_->find_room(agent);
    const Vec3 direction = (end - from) / left + aside * std::min(1.0, widest_swerve / length(aside));
    const Vec3 to = from + direction * (step / length(direction));
    if (!space_->can_fly(agent, from, to) || !space_->can_fly(agent, to, end)) return false;
    const bool plain = space_->state().areas->plain();
    if (!plain && space_->price(agent, to, end) >= space_->price(agent, from, end)) return false;
    agent.view.position = to;

    // Those who share a bend need not all pass through the very point.
    if (course.leg().end != CourseLeg::End::bend || left > 2 * spacing_ + length(agent.membership.offset)) return true;
    const CourseLeg& next = course.next();
    const bool no_dearer =
        plain || space_->price(agent, to, next.to) + next.rest <= space_->price(agent, to, end) + course.leg().rest;
    if (no_dearer && space_->can_fly(agent, to, next.to)) pass_bend(agent);
    return true;
}

void Flight::keep_course(Agent& agent, double step) {
    const Vec3 from = agent.view.position;
    Vec3& at = agent.view.position;
    for (int bends = 0; bends < most_bends_in_a_tick; ++bends) {
        const CourseLeg leg = agent.course.leg();
        const double left = distance(at, leg.to);
        const Vec3 to = left <= step ? leg.to : lerp(at, leg.to, step / left);
        if ((bends > 0 || agent.unchecked) && !space_->can_fly(agent, from, to)) return;
        at = to;
        if (left > step || leg.end != CourseLeg::End::bend) return;
        step -= left;
        pass_bend(agent);
    }
}

void Flight::pass_bend(Agent& agent) {
    agent.course.advance();
    agent.look_in = 0;
}

/// The last leg of a guide is the straight line to the goal, and needs no lease.
void Flight::notice_finish(Agent& agent) {
    const CourseLeg& leg = agent.course.leg();
    if (agent.view.sees_goal || agent.unchecked || leg.end != CourseLeg::End::finish) return;
    if (leg.to == agent.view.destination) roster_->fly_direct(agent);
}

bool Flight::try_arrival(Agent& agent) {
    if (!agent.view.sees_goal || agent.aim_outdated || agent.unchecked) return false;
    if (distance(agent.view.position, agent.view.destination) > agent.arrival_distance) return false;
    roster_->end_journey(agent, JourneyState::arrived);
    return true;
}

}  // namespace nav::detail
