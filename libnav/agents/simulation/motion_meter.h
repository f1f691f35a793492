#pragma once

#include "agents/simulation/scenario_agents.h"

namespace nav::detail::simulation {

/// Measures overlaps, acceleration, turns and waiting from the agents' positions alone, and shares no code with the
/// steering. It takes each agent to fly straight within a step.
class MotionMeter {
public:
    struct Track {
        Vec3 at;
        /// The move of the last step, which is unset before the first.
        std::optional<Vec3> move;
        double waited = 0;
    };

    /// All arguments must outlive the meter.
    MotionMeter(const ScenarioSpec& scenario, const ScenarioAgents& agents, RunRecord& record);

    /// Call this after each tick of the crowd.
    void note_step();
    /// Call this after a transition has put an agent somewhere else.
    void note_jump(std::size_t agent);

    /// These let a run go back to a save.
    [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
    void set_tracks(std::vector<Track> tracks) { tracks_ = std::move(tracks); }

private:
    void find_overlaps();

    const ScenarioSpec* scenario_;
    const ScenarioAgents* agents_;
    RunRecord* record_;
    std::vector<Track> tracks_;
    /// The box that each agent swept in the step, with its index.
    std::vector<std::pair<Bounds, std::size_t>> swept_;
};

}  // namespace nav::detail::simulation
