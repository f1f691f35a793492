#pragma once

#include "agents/steering/planner.h"

namespace nav::detail {

/// How an agent would like to vary its flight along its course.
struct Urge {
    /// Across the course, for each unit along it.
    Vec3 aside;
    /// The share of its speed to use.
    double pace = 1;
};

/// Moves agents along their courses. A move is one straight line, and all of it can be flown.
class Flight {
public:
    Flight(Airspace& space, Roster& roster, Planner& planner, double spacing)
        : space_(&space), roster_(&roster), planner_(&planner), spacing_(spacing) {}

    /// Deals with what an agent has reached without moving: a bend, a transition or its goal. Returns whether it has a
    /// leg to fly.
    bool prepare(Agent& agent);
    /// For one that is prepared. Sets its position, heading and speed.
    void fly(Agent& agent, const Urge& urge, double seconds);

private:
    bool swerve(Agent& agent, const Vec3& aside, double step);
    void keep_course(Agent& agent, double step);
    void pass_bend(Agent& agent);
    void notice_finish(Agent& agent);
    bool try_arrival(Agent& agent);

    Airspace* space_;
    Roster* roster_;
    Planner* planner_;
    double spacing_;
};

}  // namespace nav::detail
