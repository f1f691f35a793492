#pragma once

#include "agents/steering/planner.h"

namespace nav::detail {

/// How the steering behaviours would like to vary an agent's motion along its current leg.
struct Steering {
    /// The sideways displacement for each unit of distance along the leg.
    Vec3 lateral;
    /// The share of the agent's top speed to use.
    double speed_factor = 1;
};

/// Moves agents along their waypoints. Each move is one straight line, all of which can be flown.
class PathFollowing {
public:
    PathFollowing(FreeSpace& space, AgentTable& agents, Planner& planner, double spacing)
        : space_(&space), agents_(&agents), planner_(&planner), spacing_(spacing) {}

    /// Handles a bend, a transition or a goal that the agent has already reached. Returns whether it has a leg to fly.
    bool prepare(Agent& agent);
    /// Moves an agent for which `prepare` returned true, and sets its heading and speed.
    void fly(Agent& agent, const Steering& steering, double seconds);

private:
    bool swerve(Agent& agent, const Vec3& lateral, double step);
    void follow_legs(Agent& agent, double step);
    void pass_bend(Agent& agent);
    void notice_finish(Agent& agent);
    bool try_arrival(Agent& agent);

    FreeSpace* space_;
    AgentTable* agents_;
    Planner* planner_;
    double spacing_;
};

}  // namespace nav::detail
