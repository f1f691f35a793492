#pragma once

#include <vector>

#include "agents/simulation/run_record.h"
#include "agents/simulation/scenario_agents.h"

namespace nav::detail {
struct WorldState;
}

namespace nav::detail::simulation {

/// Follows every agent's motion, and records the least clearance and who left free space. Clearance is measured against
/// the collision triangles and the obstacles, so it is independent of the voxels that steer the agents.
class ClearanceMeter {
public:
    /// `record` must outlive the meter.
    ClearanceMeter(const Snapshot& world, const ScenarioAgents& agents, RunRecord& record);

    /// Sets the world and the time for the motions that follow.
    void begin_step(const Snapshot& world, double time);
    /// Puts an agent at a point with no motion in between, as at its start or after a transition.
    void place(std::size_t agent, const Vec3& to);
    /// Puts an agent back where a save had it. Its next move examines that point anew.
    void restore(std::size_t agent, const Vec3& to);
    /// Moves an agent in a straight line. An agent that an obstacle or an unloaded sublevel has enclosed is not at
    /// fault, but its next move must end in free space and cross no triangle.
    void move(std::size_t agent, const Vec3& to);

private:
    struct Track {
        Vec3 at;
        /// The revision of the world in which `at` was last examined.
        std::optional<std::uint64_t> revision;
        bool enclosed = false;
        bool left_free_space = false;
    };

    [[nodiscard]] const WorldState& world_of(std::size_t agent) const;
    void measure(std::size_t agent, const Vec3& from, const Vec3& to);
    void note_violation(const Encounter& encounter);

    /// The world as each profile meets it, and the position there of each agent's.
    std::vector<Snapshot> worlds_;
    std::vector<std::size_t> profiles_;
    double time_ = 0;
    std::vector<Track> tracks_;
    RunRecord* record_;
};

}  // namespace nav::detail::simulation
