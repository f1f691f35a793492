#pragma once

#include "agents/steering/behaviours.h"

namespace nav::detail {

/// The parts of a crowd, and the order in which a tick runs them. The parts point at each other, so do not move this
/// object.
class CrowdState {
public:
    /// `crowd_options` must be valid, and have their spacing filled in.
    CrowdState(const Snapshot& world, const CrowdOptions& crowd_options);

    /// Throws `Failure`.
    void tick(const Snapshot& world, double seconds);

    CrowdOptions options;
    FreeSpace space;
    AgentTable agents;
    Planner planner;
    Groups groups;

private:
    void note_world(const Snapshot& world);
    void watch(Agent& agent, const Snapshot& world);
    void watch_progress(Agent& agent);
    void move(Agent& agent, double seconds);

    PathFollowing path_following_;
    SteeringBehaviours behaviours_;
};

}  // namespace nav::detail
