#pragma once

#include "agents/steering/groups.h"
#include "agents/steering/neighbour_grid.h"
#include "agents/steering/path_following.h"

namespace nav::detail {

/// Computes separation, avoidance, alignment and cohesion, after Reynolds, "Steering Behaviors For Autonomous
/// Characters" (1999). It moves no agent: `PathFollowing` decides what there is room for.
class SteeringBehaviours {
public:
    /// `options` must have its spacing filled in.
    explicit SteeringBehaviours(const CrowdOptions& options);

    void begin_tick(std::size_t agents, double seconds);
    /// Call this for every agent before any of them moves.
    void note(const Agent& agent) {
        if (keeps_apart_) neighbours_.add(agent);
    }
    /// The agent must have a leg to fly. `motion` is null for one that travels alone.
    [[nodiscard]] Steering steer(Agent& agent, const GroupMotion* motion);

    void transfer(Archive& archive);

private:
    /// An agent's most recent reaction to its neighbours.
    struct Reaction {
        AgentId agent = 0;
        Steering steering;
        /// How much farther the agent may fly by this reaction. It starts at one spacing, which is enough for a dodge.
        double range = 0;
    };

    Steering react(const Agent& agent, const Vec3& forward);
    [[nodiscard]] Steering keep_apart(const Agent& agent, const Vec3& forward) const;
    void keep_formation(Agent& agent, const GroupMotion& motion, const Vec3& forward, Steering& steering) const;

    CrowdOptions options_;
    double spacing_;
    bool keeps_apart_;
    double seconds_ = 0;
    NeighbourGrid neighbours_;
    /// One for each record of the agent table.
    std::vector<Reaction> reactions_;
    // Moving agents take turns to react. These count them in the last tick and in this one, and say whose turn is
    // first.
    std::size_t reacting_before_ = 0;
    std::size_t reacting_ = 0;
    std::size_t first_turn_ = 0;
};

}  // namespace nav::detail
