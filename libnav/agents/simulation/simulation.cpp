#include "nav/simulation.h"

#include <array>

#include "agents/simulation/clearance_meter.h"
#include "agents/simulation/messages.h"
#include "agents/simulation/motion_meter.h"
#include "agents/simulation/scenario_agents.h"
#include "agents/simulation/scenario_world.h"

namespace nav {

using detail::unwrap;
using detail::simulation::Expectation;
using detail::simulation::Occurrence;

/// Plays the game's part. A step applies the events that are due, ticks the needs and then the crowd, and completes
/// the actions that have taken their time. All members throw `Failure`.
struct Simulation::Impl {
    struct PendingAction {
        Instruction instruction;
        /// The step in which the action is completed.
        std::uint64_t due = 0;
    };

    /// What the run has to save beside the world and the agents.
    struct SavedPlay {
        std::uint64_t steps = 0;
        std::vector<PendingAction> actions;
        std::vector<detail::simulation::MotionMeter::Track> tracks;
        std::vector<detail::simulation::History> histories;
    };

    Impl(std::shared_ptr<const FileSource> source, const Scenario& played, const SimulationOptions& options)
        : scenario(played.spec_),
          seed(options.seed.value_or(scenario->seed)),
          world(std::move(source), *scenario, options),
          agents(*scenario, world.world(), seed),
          meter(world.snapshot(), agents, record),
          motions(*scenario, agents, record),
          actions(agents.size()) {
        record.agents.resize(agents.size());
        for (std::size_t agent = 0; agent < agents.size(); ++agent) {
            meter.place(agent, agents.view(agent).position);
            if (const auto& goal = scenario->team_of(agent).goal) send(agent, *goal);
        }
    }

    [[nodiscard]] double now() const { return scenario->time_after(steps); }

    void step() {
        events.clear();
        apply_events();
        world.advance(scenario->step);
        for (std::size_t agent = 0; agent < agents.size(); ++agent) {
            if (agents.follow(agent)) note(agent, Occurrence::Kind::new_goal);
        }
        ++steps;
        unwrap(agents.needs().tick(scenario->step));
        const Snapshot snapshot = world.snapshot();
        meter.begin_step(snapshot, now());
        unwrap(agents.crowd().tick(snapshot, scenario->step));
        motions.note_step();
        record_crowd_events();
        record_need_events();
        for (std::size_t agent = 0; agent < agents.size(); ++agent) {
            meter.move(agent, agents.view(agent).position);
            perform_action(agent);
        }
        record_goal_distances();
    }

    /// Judges the run. This takes the agents' needs away, so call it only once.
    SimulationReport conclude() {
        SimulationReport report{.warnings = agents.warnings(), .seed = seed};
        for (std::size_t agent = 0; agent < agents.size(); ++agent) {
            const AgentView& view = agents.view(agent);
            report.agents.push_back({.position = view.position, .state = view.state, .status = view.status});
            if (const auto goal = agents.goal_point(agent))
                report.agents.back().goal_distance = distance(view.position, *goal);
            // Removing an agent must release whatever its running method has reserved.
            agents.needs().remove(agents.id(agent));
        }
        find_left_reserved();
        for (const ScenarioOutline::NeedsFile& file : scenario->needs_files) {
            for (const Need& need : file.needs) report.needs.try_emplace(need.name);
        }
        complete_report(*scenario, record, report);
        return report;
    }

    void record_goal_distances() {
        for (std::size_t i = 0; i < scenario->expectations.size(); ++i) {
            const Expectation& expectation = scenario->expectations[i];
            if (expectation.figure != Expectation::Figure::goal_distance) continue;
            if (steps < scenario->steps_in(expectation.period.after) ||
                steps > scenario->steps_in(expectation.period.by))
                continue;
            auto& extremes = record.goal_distances[i];
            for (const std::size_t agent : expectation.agents) {
                const std::optional<Vec3> goal = agents.goal_point(agent);
                const double away = goal ? distance(agents.view(agent).position, *goal) : 0;
                extremes = {std::min(extremes.least, away), std::max(extremes.greatest, away),
                            extremes.missed || !goal};
            }
        }
    }

    void apply_events() {
        for (; next_event < scenario->events.size(); ++next_event) {
            const auto& event = scenario->events[next_event];
            if (scenario->steps_in(event.time) > steps) return;
            const auto apply = [&]<class Change>(const Change& change) {
                if constexpr (std::is_same_v<Change, detail::simulation::NewGoal>) {
                    for (const std::size_t agent : change.agents) send(agent, change.goal);
                } else {
                    detail::simulation::at_origin(event.origin, [&] { world.apply(change); });
                }
                if constexpr (std::is_same_v<Change, detail::simulation::Checkpoint>)
                    detail::simulation::at_origin(event.origin, [&] { apply_to_agents(change); });
            };
            std::visit(apply, event.change);
        }
    }

    void apply_to_agents(const detail::simulation::Checkpoint& change) {
        agents.apply(change);
        if (!change.restore) {
            checkpoints.insert_or_assign(change.name, SavedPlay{steps, actions, motions.tracks(), record.agents});
            return;
        }
        const SavedPlay& saved = checkpoints.at(change.name);
        actions = saved.actions;
        for (PendingAction& action : actions) action.due += steps - saved.steps;
        motions.set_tracks(saved.tracks);
        for (std::size_t agent = 0; agent < agents.size(); ++agent) {
            meter.restore(agent, agents.view(agent).position);
            // The goals and arrivals since the save no longer count. All else that happened stays in the report.
            detail::simulation::History& history = record.agents[agent];
            const auto is_undone = [](const Occurrence& one) {
                return one.kind == Occurrence::Kind::new_goal || one.kind == Occurrence::Kind::arrived;
            };
            std::erase_if(history, is_undone);
            std::ranges::copy_if(saved.histories[agent], std::back_inserter(history), is_undone);
            std::ranges::stable_sort(history, {}, &Occurrence::time);
        }
    }

    void send(std::size_t agent, const detail::simulation::Goal& goal) {
        agents.send(agent, goal);
        note(agent, Occurrence::Kind::new_goal);
    }

    void perform_action(std::size_t agent) {
        const Instruction* pending = agents.view(agent).action;
        if (pending == nullptr) return;
        PendingAction& action = actions[agent];
        const Transition& transition = action.instruction.transition;
        if (*pending != action.instruction) {
            const auto time = scenario->actions.find(pending->transition.action);
            action = {*pending,
                      steps + (time != scenario->actions.end() ? scenario->steps_in(time->second.seconds) : 0)};
            events.push_back({agent, AgentEvent::Kind::action_pending, transition});
        }
        if (steps < action.due || !agents.crowd().complete(action.instruction)) return;
        meter.place(agent, agents.view(agent).position);
        motions.note_jump(agent);
        note(agent, Occurrence::Kind::transition, transition.action);
        events.push_back({agent, AgentEvent::Kind::action_completed, transition});
    }

    void note(std::size_t agent, Occurrence::Kind kind, const std::string& subject = {}) {
        record.agents[agent].push_back({now(), kind, subject});
    }

    void record_crowd_events() {
        using Kind = AgentEvent::Kind;
        constexpr std::array reported{Kind::replanned, Kind::arrived,   Kind::stuck,
                                      Kind::no_path,   Kind::cancelled, Kind::action_cancelled};
        for (const AgentEvent& event : agents.crowd().events()) {
            if (std::ranges::count(reported, event.kind) == 0) continue;
            const std::size_t agent = agents.index_of(event.journey.agent).value();
            if (event.kind == Kind::replanned) note(agent, Occurrence::Kind::replanned);
            if (event.kind == Kind::arrived) note(agent, Occurrence::Kind::arrived);
            if (event.kind == Kind::stuck) note(agent, Occurrence::Kind::stuck);
            events.push_back({agent, event.kind});
        }
    }

    void record_need_events() {
        bool method_ended = false;
        for (const NeedEvent& event : agents.needs().events()) {
            const std::size_t agent = agents.index_of(event.agent).value();
            method_ended = method_ended || (!event.action && event.outcome != NeedOutcome::running);
            if (event.method) continue;
            const std::string& need = scenario->needs_files[*scenario->team_of(agent).needs].needs[event.need].name;
            if (event.outcome == NeedOutcome::succeeded) note(agent, Occurrence::Kind::need_succeeded, need);
            if (event.outcome == NeedOutcome::failed) note(agent, Occurrence::Kind::need_failed, need);
            if (event.outcome == NeedOutcome::cancelled) note(agent, Occurrence::Kind::need_cancelled, need);
        }
        if (method_ended) find_left_reserved();
    }

    void find_left_reserved() {
        const Snapshot snapshot = world.snapshot();
        for (const Entity* entity : list_entities(snapshot)) {
            if (entity->holder == 0) continue;
            const NeedsView* holder = agents.needs().agent(entity->holder);
            if (holder == nullptr || !holder->method) record.left_reserved.insert(entity->id);
        }
    }

    std::shared_ptr<const detail::simulation::ScenarioSpec> scenario;
    std::uint64_t seed;
    detail::simulation::RunRecord record;
    detail::simulation::ScenarioWorld world;
    detail::simulation::ScenarioAgents agents;
    detail::simulation::ClearanceMeter meter;
    detail::simulation::MotionMeter motions;
    /// Each agent's latest action.
    std::vector<PendingAction> actions;
    std::vector<SimulationEvent> events;
    std::map<std::string, SavedPlay> checkpoints;
    std::uint64_t steps = 0;
    std::size_t next_event = 0;
    /// The result of the last step. A failed step is left half done, so no other may follow it.
    Result<> last_step;
    std::optional<SimulationReport> final_report;
};

std::uint64_t ScenarioOutline::steps_in(double seconds) const {
    // The tolerance absorbs rounding, by which a whole number of steps can come out slightly above itself.
    const double steps = std::ceil(seconds / step - 1e-6);
    return steps > 0 ? static_cast<std::uint64_t>(std::min(steps, 2 * detail::simulation::most_steps)) : 0;
}

double ScenarioOutline::time_after(std::uint64_t steps) const {
    return std::round(static_cast<double>(steps) * step * 1e9) / 1e9;
}

const ScenarioOutline& Scenario::outline() const {
    return *spec_;
}

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Result<Simulation> Simulation::start(std::shared_ptr<const FileSource> source, const Scenario& scenario,
                                     const SimulationOptions& options) {
    if (!source) return Error{"the file source is null", ErrorCode::invalid_argument};
    return detail::guarded([&] { return Simulation(std::make_unique<Impl>(std::move(source), scenario, options)); });
}

Result<> Simulation::step() {
    if (!impl_->last_step) return impl_->last_step;
    if (done()) return Error{"the simulation has no steps left", ErrorCode::invalid_argument};
    // This error stays if the step throws, so that a half-done step is never continued.
    impl_->last_step = Error{"out of memory", ErrorCode::out_of_memory};
    impl_->last_step = detail::guarded([&] { impl_->step(); });
    return impl_->last_step;
}

Result<SimulationReport> Simulation::finish() {
    return detail::guarded([&] {
        unwrap(impl_->last_step);
        while (!done()) unwrap(step());
        if (!impl_->final_report) impl_->final_report = impl_->conclude();
        return *impl_->final_report;
    });
}

bool Simulation::done() const {
    return steps() > 0 && steps() >= impl_->scenario->steps_in(impl_->scenario->duration);
}

std::uint64_t Simulation::steps() const {
    return impl_->steps;
}

double Simulation::time() const {
    return impl_->now();
}

Snapshot Simulation::snapshot() const {
    return impl_->world.snapshot();
}

std::vector<Obstacle> Simulation::obstacles() const {
    return impl_->world.obstacles();
}

const Crowd& Simulation::crowd() const {
    return impl_->agents.crowd();
}

const NeedRunner& Simulation::needs() const {
    return impl_->agents.needs();
}

std::span<const SimulationEvent> Simulation::events() const {
    return impl_->events;
}

AgentId Simulation::agent_id(std::size_t agent) const {
    return agent < impl_->agents.size() ? impl_->agents.id(agent) : 0;
}

std::optional<std::size_t> Simulation::agent_index(AgentId id) const {
    return impl_->agents.index_of(id);
}

}  // namespace nav
