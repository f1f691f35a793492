#include "agents/simulation/scenario_player.h"

#include <array>

#include "agents/simulation/messages.h"
#include "agents/simulation/verdicts.h"

namespace nav::detail::simulation {

ScenarioPlayer::ScenarioPlayer(std::shared_ptr<const FileSource> source, const ScenarioSpec& scenario,
                               const SimulationOptions& options)
    : scenario_(scenario),
      seed_(options.seed.value_or(scenario.seed)),
      world_(std::move(source), scenario, options),
      agents_(scenario, world_.world(), seed_),
      meter_(world_.snapshot(), agents_.size(), record_),
      actions_(agents_.size()) {
    record_.agents.resize(agents_.size());
    for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
        meter_.place(agent, agents_.view(agent).position);
        if (const auto& goal = scenario.team_of(agent).goal) send(agent, *goal);
    }
}

void ScenarioPlayer::step() {
    events_.clear();
    apply_events();
    world_.advance(scenario_.step);
    for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
        if (agents_.follow(agent)) note(agent, Occurrence::Kind::new_goal);
    }
    ++steps_;
    unwrap(agents_.needs().tick(scenario_.step));
    const Snapshot snapshot = world_.snapshot();
    meter_.begin_step(snapshot, now());
    unwrap(agents_.crowd().tick(snapshot, scenario_.step));
    record_crowd_events();
    record_need_events();
    for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
        meter_.move(agent, agents_.view(agent).position);
        perform_action(agent);
    }
    record_goal_distances();
}

SimulationReport ScenarioPlayer::conclude() {
    SimulationReport report{.warnings = agents_.warnings(), .seed = seed_};
    for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
        const AgentView& view = agents_.view(agent);
        report.agents.push_back({.position = view.position, .state = view.state, .status = view.status});
        if (const auto goal = agents_.goal_point(agent))
            report.agents.back().goal_distance = distance(view.position, *goal);
        // Removing an agent must release whatever its running method has reserved.
        agents_.needs().remove(agents_.id(agent));
    }
    find_left_reserved();
    for (const ScenarioOutline::NeedsFile& file : scenario_.needs_files) {
        for (const Need& need : file.needs) report.needs.try_emplace(need.name);
    }
    summarise(record_, report);
    report.verdicts = judge_run(scenario_, record_);
    report.passed = std::ranges::all_of(report.verdicts, &SimulationReport::Verdict::passed);
    return report;
}

void ScenarioPlayer::record_goal_distances() {
    for (std::size_t i = 0; i < scenario_.expectations.size(); ++i) {
        const Expectation& expectation = scenario_.expectations[i];
        if (expectation.figure != Expectation::Figure::goal_distance) continue;
        if (steps_ < scenario_.steps_in(expectation.period.after) || steps_ > scenario_.steps_in(expectation.period.by))
            continue;
        Extremes& extremes = record_.goal_distances[i];
        for (const std::size_t agent : expectation.agents) {
            const std::optional<Vec3> goal = agents_.goal_point(agent);
            const double away = goal ? distance(agents_.view(agent).position, *goal) : 0;
            extremes = {std::min(extremes.least, away), std::max(extremes.greatest, away), extremes.missed || !goal};
        }
    }
}

void ScenarioPlayer::apply_events() {
    for (; next_event_ < scenario_.events.size(); ++next_event_) {
        const TimedEvent& event = scenario_.events[next_event_];
        if (scenario_.steps_in(event.time) > steps_) return;
        const auto apply = [&]<class Change>(const Change& change) {
            if constexpr (std::is_same_v<Change, NewGoal>) {
                for (const std::size_t agent : change.agents) send(agent, change.goal);
            } else {
                at_origin(event.origin, [&] { world_.apply(change); });
            }
        };
        std::visit(apply, event.change);
    }
}

void ScenarioPlayer::send(std::size_t agent, const Goal& goal) {
    agents_.send(agent, goal);
    note(agent, Occurrence::Kind::new_goal);
}

void ScenarioPlayer::perform_action(std::size_t agent) {
    const Instruction* pending = agents_.view(agent).action;
    if (pending == nullptr) return;
    Action& action = actions_[agent];
    const Transition& transition = action.instruction.transition;
    if (*pending != action.instruction) {
        const auto time = scenario_.actions.find(pending->transition.action);
        action = {*pending, steps_ + (time != scenario_.actions.end() ? scenario_.steps_in(time->second.seconds) : 0)};
        events_.push_back({agent, AgentEvent::Kind::action_pending, transition});
    }
    if (steps_ < action.due || !agents_.crowd().complete(action.instruction)) return;
    meter_.place(agent, agents_.view(agent).position);
    note(agent, Occurrence::Kind::transition, transition.action);
    events_.push_back({agent, AgentEvent::Kind::action_completed, transition});
}

void ScenarioPlayer::note(std::size_t agent, Occurrence::Kind kind, const std::string& subject) {
    record_.agents[agent].history.push_back({now(), kind, subject});
}

void ScenarioPlayer::record_crowd_events() {
    using Kind = AgentEvent::Kind;
    constexpr std::array reported{Kind::replanned, Kind::arrived,   Kind::stuck,
                                  Kind::no_path,   Kind::cancelled, Kind::action_cancelled};
    for (const AgentEvent& event : agents_.crowd().events()) {
        if (std::ranges::count(reported, event.kind) == 0) continue;
        const std::size_t agent = agents_.index_of(event.journey.agent).value();
        if (event.kind == Kind::replanned) note(agent, Occurrence::Kind::replanned);
        if (event.kind == Kind::arrived) note(agent, Occurrence::Kind::arrived);
        if (event.kind == Kind::stuck) note(agent, Occurrence::Kind::stuck);
        events_.push_back({agent, event.kind});
    }
}

void ScenarioPlayer::record_need_events() {
    bool method_ended = false;
    for (const NeedEvent& event : agents_.needs().events()) {
        const std::size_t agent = agents_.index_of(event.agent).value();
        method_ended = method_ended || (!event.action && event.outcome != NeedOutcome::running);
        if (event.method) continue;
        const Team& team = scenario_.team_of(agent);
        const std::string& need = scenario_.needs_files[*team.needs].needs[event.need].name;
        if (event.outcome == NeedOutcome::succeeded) note(agent, Occurrence::Kind::need_succeeded, need);
        if (event.outcome == NeedOutcome::failed) note(agent, Occurrence::Kind::need_failed, need);
        if (event.outcome == NeedOutcome::cancelled) note(agent, Occurrence::Kind::need_cancelled, need);
    }
    if (method_ended) find_left_reserved();
}

void ScenarioPlayer::find_left_reserved() {
    const Snapshot snapshot = world_.snapshot();
    for (const Entity* entity : list_entities(snapshot)) {
        if (entity->holder == 0) continue;
        const NeedsView* holder = agents_.needs().agent(entity->holder);
        if (holder == nullptr || !holder->method) record_.left_reserved.insert(entity->id);
    }
}

}  // namespace nav::detail::simulation
