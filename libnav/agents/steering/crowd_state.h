#pragma once

#include "agents/steering/shaping.h"

namespace nav::detail {

/// The parts of a crowd, and the order in which a tick runs them. They point at each other, so it cannot move.
class CrowdState {
public:
    /// `crowd_options` are valid, and have their spacing filled in.
    CrowdState(const Snapshot& world, const CrowdOptions& crowd_options);

    /// Throws `Failure`.
    void tick(const Snapshot& world, double seconds);

    CrowdOptions options;
    Airspace space;
    Roster roster;
    Planner planner;
    Groups groups;

private:
    void note_world(const Snapshot& world);
    void watch(Agent& agent, const Snapshot& world);
    void watch_headway(Agent& agent);
    void move(Agent& agent, double seconds);

    Flight flight_;
    Shaping shaping_;
};

}  // namespace nav::detail
