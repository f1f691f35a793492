#include "navquery/simulate/run.h"

#include <set>

#include "common/failure.h"
#include "navquery/simulate/cast.h"
#include "navquery/simulate/clearance.h"
#include "navquery/simulate/stage.h"
#include "navquery/simulate/trace.h"

namespace nav::tools::simulate {
namespace {

/// Plays the game's part. A step applies the events that are due, ticks the needs and then the crowd, and completes
/// the actions that have taken their time.
class Simulation {
public:
    Simulation(const std::filesystem::path& folder, const Scenario& scenario, bool with_trace)
        : scenario_(scenario),
          stage_(folder, scenario),
          cast_(scenario, stage_.world()),
          meter_(stage_.snapshot(), cast_.size(), record_),
          actions_(cast_.size()) {
        record_.agents.resize(cast_.size());
        record_.warnings = cast_.warnings();
        if (with_trace) trace_.emplace(scenario, stage_.snapshot().agent());
    }

    Run run() && {
        for (std::size_t agent = 0; agent < cast_.size(); ++agent) {
            meter_.jump(agent, cast_.view(agent).position);
            if (const auto& goal = scenario_.teams[scenario_.agents[agent].team].goal) send(agent, *goal);
        }
        const std::uint64_t last = std::max<std::uint64_t>(scenario_.ticks_in(scenario_.duration), 1);
        const std::uint64_t interval = std::max<std::uint64_t>(scenario_.ticks_in(scenario_.trace_interval), 1);
        for (;; step()) {
            if (trace_ && (tick_ % interval == 0 || tick_ == last)) trace_->add_frame(now(), stage_.snapshot(), cast_);
            if (tick_ == last) break;
        }
        record_end();
        return {record_, judge_run(scenario_, record_), trace_ ? std::move(*trace_).finish() : ""};
    }

private:
    struct Action {
        Instruction instruction;
        std::uint64_t due = 0;
    };

    [[nodiscard]] double now() const { return scenario_.time_at(tick_); }

    void step() {
        apply_events();
        stage_.advance(scenario_.step);
        for (std::size_t agent = 0; agent < cast_.size(); ++agent) {
            if (cast_.follow(agent)) note(agent, Occurrence::Kind::new_goal);
        }
        ++tick_;
        unwrap(cast_.needs().tick(scenario_.step));
        const Snapshot world = stage_.snapshot();
        meter_.begin_tick(world, now());
        unwrap(cast_.crowd().tick(world, scenario_.step));
        record_crowd_events();
        record_need_events();
        for (std::size_t agent = 0; agent < cast_.size(); ++agent) {
            meter_.fly(agent, cast_.view(agent).position);
            perform_action(agent);
        }
        record_goal_distances();
    }

    void record_goal_distances() {
        for (std::size_t i = 0; i < scenario_.expectations.size(); ++i) {
            const Expectation& expectation = scenario_.expectations[i];
            if (expectation.figure != Expectation::Figure::goal_distance) continue;
            if (tick_ < scenario_.ticks_in(expectation.period.after) ||
                tick_ > scenario_.ticks_in(expectation.period.by))
                continue;
            Spread& spread = record_.goal_distances[i];
            for (const std::size_t agent : expectation.agents) {
                const std::optional<Vec3> goal = cast_.goal_point(agent);
                const double away = goal ? distance(cast_.view(agent).position, *goal) : 0;
                spread = {std::min(spread.least, away), std::max(spread.greatest, away), spread.missed || !goal};
            }
        }
    }

    void apply_events() {
        for (; next_event_ < scenario_.events.size(); ++next_event_) {
            const TimedEvent& event = scenario_.events[next_event_];
            if (scenario_.ticks_in(event.time) > tick_) return;
            std::visit([&](const auto& change) { this->apply(change, event.origin); }, event.change);
        }
    }

    void apply(const auto& change, const std::string& origin) {
        blaming(origin, [&] { stage_.apply(change); });
    }

    void apply(const NewGoal& order, const std::string& /*origin*/) {
        for (const std::size_t agent : order.agents) send(agent, order.goal);
    }

    void send(std::size_t agent, const Goal& goal) {
        cast_.send(agent, goal);
        note(agent, Occurrence::Kind::new_goal);
    }

    void perform_action(std::size_t agent) {
        const Instruction* pending = cast_.view(agent).action;
        if (pending == nullptr) return;
        Action& action = actions_[agent];
        const Transition& transition = action.instruction.transition;
        if (*pending != action.instruction) {
            const auto time = scenario_.actions.find(pending->transition.action);
            action = {*pending,
                      tick_ + (time != scenario_.actions.end() ? scenario_.ticks_in(time->second.seconds) : 0)};
            if (trace_) trace_->add_event(now(), agent, AgentEvent::Kind::action_pending, &transition);
        }
        if (tick_ < action.due || !cast_.crowd().complete(action.instruction)) return;
        meter_.jump(agent, cast_.view(agent).position);
        note(agent, Occurrence::Kind::transition, transition.action);
        if (trace_) trace_->add_event(now(), agent, AgentEvent::Kind::action_completed, &transition);
    }

    void note(std::size_t agent, Occurrence::Kind kind, const std::string& subject = {}) {
        record_.agents[agent].history.push_back({now(), kind, subject});
    }

    void record_crowd_events() {
        using Kind = AgentEvent::Kind;
        constexpr std::array traced{Kind::replanned, Kind::arrived,   Kind::stuck,
                                    Kind::no_path,   Kind::cancelled, Kind::action_cancelled};
        for (const AgentEvent& event : cast_.crowd().events()) {
            if (std::ranges::count(traced, event.kind) == 0) continue;
            const std::size_t agent = cast_.index_of(event.journey.agent);
            if (event.kind == Kind::replanned) note(agent, Occurrence::Kind::replanned);
            if (event.kind == Kind::arrived) note(agent, Occurrence::Kind::arrived);
            if (event.kind == Kind::stuck) note(agent, Occurrence::Kind::stuck);
            if (trace_) trace_->add_event(now(), agent, event.kind, nullptr);
        }
    }

    void record_need_events() {
        bool method_ended = false;
        for (const NeedEvent& event : cast_.needs().events()) {
            const std::size_t agent = cast_.index_of(event.agent);
            if (trace_) trace_->add_event(now(), agent, event);
            method_ended = method_ended || (!event.action && event.outcome != NeedOutcome::running);
            if (event.method) continue;
            const Team& team = scenario_.teams[scenario_.agents[agent].team];
            const std::string& need = scenario_.needs[*team.needs].needs.needs()[event.need].name;
            if (event.outcome == NeedOutcome::succeeded) note(agent, Occurrence::Kind::need_succeeded, need);
            if (event.outcome == NeedOutcome::failed) note(agent, Occurrence::Kind::need_failed, need);
            if (event.outcome == NeedOutcome::cancelled) note(agent, Occurrence::Kind::need_cancelled, need);
        }
        if (method_ended) find_left_reserved();
    }

    void find_left_reserved() {
        const Snapshot world = stage_.snapshot();
        for (const Entity* entity : list_entities(world)) {
            if (entity->holder == 0) continue;
            const NeedsView* holder = cast_.needs().agent(entity->holder);
            if (holder == nullptr || !holder->method) left_reserved_.insert(entity->id);
        }
    }

    void record_end() {
        for (std::size_t agent = 0; agent < cast_.size(); ++agent) {
            const AgentView& view = cast_.view(agent);
            AgentRecord& record = record_.agents[agent];
            record.position = view.position;
            record.state = view.state;
            record.status = view.status;
            if (const auto goal = cast_.goal_point(agent)) record.goal_distance = distance(view.position, *goal);
            // What a running method holds must go with its agent.
            cast_.needs().remove(cast_.id(agent));
        }
        find_left_reserved();
        record_.left_reserved = left_reserved_.size();
    }

    const Scenario& scenario_;
    RunRecord record_;
    Stage stage_;
    Cast cast_;
    ClearanceMeter meter_;
    std::optional<Trace> trace_;
    /// The last of each agent.
    std::vector<Action> actions_;
    std::set<EntityId> left_reserved_;
    std::uint64_t tick_ = 0;
    std::size_t next_event_ = 0;
};

}  // namespace

void choose_world(Scenario& scenario, const OpenOptions& chosen, const std::vector<FileEntity>& entities) {
    const bool chooses_sublevels = chosen.sublevels || !chosen.load_set.empty();
    std::erase_if(scenario.world_names, [&](const detail::TomlValue& name) {
        return name.key == "agent" ? !chosen.agent.empty() : name.key != "filter" && chooses_sublevels;
    });
    if (!chosen.agent.empty()) scenario.world.agent = chosen.agent;
    if (chooses_sublevels) {
        scenario.world.sublevels = chosen.sublevels;
        scenario.world.load_set = chosen.load_set;
    }
    scenario.world.collision = chosen.collision;
    scenario.entities.insert(scenario.entities.begin(), entities.begin(), entities.end());
}

Run run_scenario(const std::filesystem::path& folder, const Scenario& scenario, bool with_trace) {
    return Simulation(folder, scenario, with_trace).run();
}

}  // namespace nav::tools::simulate
