#pragma once

#include <deque>
#include "agents/steering/behaviours.h"
#include "agents/steering/bodies.h"
#include "agents/steering/moving_obstacles.h"
#include "agents/steering/pilot.h"

namespace nav::detail {

void transfer(Archive& archive, CrowdOptions& options);

/// The parts of a crowd, and the order in which a tick runs them. The parts point at each other, so do not move this
/// object.
class CrowdState {
public:
    /// `crowd_options` must be valid, and have their spacing filled in.
    CrowdState(const Snapshot& world, const CrowdOptions& crowd_options);

    /// Throws `Failure`.
    void tick(const Snapshot& world, double seconds);
    /// Transfers all but the options. A state that is restored must be new. Throws `Failure`.
    void transfer(Archive& archive, SavedSnapshots& snapshots);

    CrowdOptions options;
    /// There is one for each agent profile, and the default comes first.
    std::deque<FreeSpace> spaces;
    AgentTable agents;
    Planner planner;
    Groups groups;
    Pilot pilot;
    /// The units of work that the last tick spent.
    std::uint64_t work_done = 0;

private:
    enum Work : std::uint8_t { reviews, flights, searches };

    void plan(double seconds);
    void note_world(const Snapshot& world);
    void note_change(FreeSpace& space, const Snapshot& world);
    void watch(Agent& agent);
    void move_bodies(double seconds);
    void note_body_move(const Bodies::Mover& mover, bool is_crowded, double seconds);
    void note_jams(double seconds);
    void watch_progress(Agent& agent);
    void move(Agent& agent, double seconds);

    PathFollowing path_following_;
    SteeringBehaviours behaviours_;
    Bodies bodies_;
    MovingObstacles moving_obstacles_;
    /// The kind of work that the last tick had no room for, which goes first in the next.
    std::optional<Work> starved_;
    /// The agents that have a body in this tick, and those of them that are winged.
    std::vector<Agent*> bodily_;
    std::vector<Agent*> winged_;
    /// The movers that have got no nearer for a while.
    std::vector<std::uint32_t> waiting_;
};

}  // namespace nav::detail
