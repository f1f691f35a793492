#pragma once

#include <deque>
#include "agents/steering/behaviours.h"
#include "agents/steering/bodies.h"
#include "agents/steering/moving_obstacles.h"
#include "agents/steering/pilot.h"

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
    /// There is one for each agent profile, and the default comes first.
    std::deque<FreeSpace> spaces;
    AgentTable agents;
    Planner planner;
    Groups groups;

private:
    void note_world(const Snapshot& world);
    void note_change(FreeSpace& space, const Snapshot& world);
    void watch(Agent& agent);
    void move_bodies(double seconds);
    void note_body_move(const Bodies::Mover& mover, bool is_crowded, double seconds);
    void watch_progress(Agent& agent);
    void move(Agent& agent, double seconds);

    PathFollowing path_following_;
    SteeringBehaviours behaviours_;
    Bodies bodies_;
    MovingObstacles moving_obstacles_;
    Pilot pilot_;
    /// The agents that have a body in this tick, and those of them that are winged.
    std::vector<Agent*> bodily_;
    std::vector<Agent*> winged_;
};

}  // namespace nav::detail
