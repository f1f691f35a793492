#pragma once

#include "agents/simulation/clearance_meter.h"
#include "agents/simulation/scenario_agents.h"
#include "agents/simulation/scenario_world.h"

namespace nav::detail::simulation {

/// Plays the game's part. A step applies the events that are due, ticks the needs and then the crowd, and completes
/// the actions that have taken their time. All members throw `Failure`.
class ScenarioPlayer {
public:
    /// `scenario` must outlive the player.
    ScenarioPlayer(std::shared_ptr<const FileSource> source, const ScenarioSpec& scenario,
                   const SimulationOptions& options);

    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    [[nodiscard]] double now() const { return scenario_.time_after(steps_); }
    [[nodiscard]] bool done() const { return steps_ > 0 && steps_ >= scenario_.steps_in(scenario_.duration); }
    [[nodiscard]] const ScenarioWorld& world() const { return world_; }
    [[nodiscard]] const ScenarioAgents& agents() const { return agents_; }
    [[nodiscard]] std::span<const SimulationEvent> events() const { return events_; }

    void step();
    /// Judges the run. This takes the agents' needs away, so call it only once.
    SimulationReport conclude();

private:
    struct Action {
        Instruction instruction;
        /// The step in which the action is completed.
        std::uint64_t due = 0;
    };

    void record_goal_distances();
    void apply_events();
    void send(std::size_t agent, const Goal& goal);
    void perform_action(std::size_t agent);
    void note(std::size_t agent, Occurrence::Kind kind, const std::string& subject = {});
    void record_crowd_events();
    void record_need_events();
    void find_left_reserved();

    const ScenarioSpec& scenario_;
    std::uint64_t seed_;
    RunRecord record_;
    ScenarioWorld world_;
    ScenarioAgents agents_;
    ClearanceMeter meter_;
    /// Each agent's latest action.
    std::vector<Action> actions_;
    std::vector<SimulationEvent> events_;
    std::uint64_t steps_ = 0;
    std::size_t next_event_ = 0;
};

}  // namespace nav::detail::simulation
