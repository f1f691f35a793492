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
    PathFollowing(AgentTable& agents, Planner& planner, double spacing)
        : agents_(&agents), planner_(&planner), spacing_(spacing) {}

    /// Handles a bend, a transition or a goal that the agent has already reached. Returns whether it has a leg to fly.
    bool prepare(Agent& agent);
    /// Moves an agent for which `prepare` returned true, and sets its heading and speed.
    void fly(Agent& agent, const Steering& steering, double seconds);

    /// These two stand in for `fly` for a body, which `Bodies` moves. The first returns the velocity that it would
    /// like.
    Vec3 wish_of(Agent& agent, const Steering& steering, double seconds);
    /// Returns the velocity with which a body that has arrived, and been pushed away, would go back.
    [[nodiscard]] static Vec3 wish_to_return(const Agent& agent);
    void note_move(Agent& agent, const Vec3& from);

private:
    static bool may_skip_bend(const Agent& agent, const Vec3& from, double tolerance);

    bool swerve(Agent& agent, const Vec3& lateral, double step);
    void follow_legs(Agent& agent, double step);
    void pass_bend(Agent& agent);
    void notice_finish(Agent& agent);
    bool try_arrival(Agent& agent);

    AgentTable* agents_;
    Planner* planner_;
    double spacing_;
};

}  // namespace nav::detail
