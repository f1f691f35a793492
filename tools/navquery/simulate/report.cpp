#include "navquery/simulate/report.h"

#include "common/console.h"
#include "common/format.h"

namespace nav::tools::simulate {
namespace {

struct NeedTotals {
    std::size_t succeeded = 0;
    std::size_t failed = 0;
    std::size_t cancelled = 0;
};

struct Totals {
    std::size_t arrived = 0;
    std::optional<double> last_arrival;
    std::size_t stuck = 0;
    std::size_t replans = 0;
    std::map<std::string, std::size_t> transitions;
    std::map<std::string, NeedTotals> needs;
};

Totals totals_of(const Scenario& scenario, const RunRecord& record) {
    using Kind = Occurrence::Kind;
    Totals totals;
    for (const NeedsFile& file : scenario.needs) {
        for (const Need& need : file.needs.needs()) totals.needs[need.name];
    }
    for (const AgentRecord& agent : record.agents) {
        if (agent.arrival()) ++totals.arrived;
        totals.last_arrival = std::max(totals.last_arrival, agent.arrival());
        if (agent.count(Kind::stuck) > 0) ++totals.stuck;
        for (const Occurrence& each : agent.history) {
            if (each.kind == Kind::replanned) ++totals.replans;
            if (each.kind == Kind::transition) ++totals.transitions[each.subject];
            if (each.kind == Kind::need_succeeded) ++totals.needs[each.subject].succeeded;
            if (each.kind == Kind::need_failed) ++totals.needs[each.subject].failed;
            if (each.kind == Kind::need_cancelled) ++totals.needs[each.subject].cancelled;
        }
    }
    return totals;
}

bool has_clearance(const RunRecord& record) {
    return record.clearance_measured && std::isfinite(record.least_clearance.distance);
}

Json encounter_json(const Scenario& scenario, const Encounter& encounter) {
    return Json::Object{
        {"agent", scenario.agents[encounter.agent].name}, {"time", encounter.time}, {"at", encounter.at}};
}

Json agents_json(const Scenario& scenario, const RunRecord& record) {
    Json::Array agents;
    for (const AgentRecord& agent : record.agents) {
        agents.emplace_back(Json::Object{{"name", scenario.agents[agents.size()].name},
                                         {"state", to_string(agent.state)},
                                         {"path_status", to_string(agent.status)},
                                         {"at", agent.position},
                                         {"arrival", agent.arrival()},
                                         {"goal_distance", agent.goal_distance},
                                         {"replans", agent.count(Occurrence::Kind::replanned)}});
    }
    return agents;
}

/// Those that were sent somewhere, and did not get there.
void print_stragglers(const Scenario& scenario, const RunRecord& record) {
    constexpr std::size_t most_listed = 10;
    std::size_t count = 0;
    for (std::size_t i = 0; i < record.agents.size(); ++i) {
        const AgentRecord& agent = record.agents[i];
        if (agent.arrival() || agent.count(Occurrence::Kind::new_goal) == 0 || ++count > most_listed) continue;
        print_line("  {}: {}{} at {:.6g},{:.6g},{:.6g}", scenario.agents[i].name, to_string(agent.state),
                   agent.state == JourneyState::no_path ? fmt::format(" ({})", to_string(agent.status)) : "",
                   agent.position.x, agent.position.y, agent.position.z);
    }
    if (count > most_listed) print_line("  and {} more", format_count(count - most_listed));
}

void print_clearance(const Scenario& scenario, const RunRecord& record) {
    const Encounter& least = record.least_clearance;
    if (has_clearance(record)) {
        print_line("Clearance    {:.6g} at the least: {} at {:.6g},{:.6g},{:.6g} after {} s", least.distance,
                   scenario.agents[least.agent].name, least.at.x, least.at.y, least.at.z, least.time);
    } else {
        print_line("Clearance    not measured: there are no collision triangles");
    }
}

}  // namespace

Json report_json(const Scenario& scenario, const Run& run) {
    const RunRecord& record = run.record;
    const Totals totals = totals_of(scenario, record);
    Json::Object transitions;
    for (const auto& [action, count] : totals.transitions) transitions.push_back({action, count});
    Json::Object needs;
    for (const auto& [name, need] : totals.needs) {
        needs.push_back(
            {name,
             Json::Object{{"succeeded", need.succeeded}, {"failed", need.failed}, {"cancelled", need.cancelled}}});
    }
    Json::Array escapes;
    for (const Encounter& escape : record.escapes) escapes.push_back(encounter_json(scenario, escape));
    Json::Array verdicts;
    for (const Verdict& verdict : run.verdicts) {
        verdicts.emplace_back(Json::Object{{"name", verdict.name},
                                           {"place", verdict.origin.empty() ? Json() : Json(verdict.origin)},
                                           {"passed", verdict.passed},
                                           {"message", verdict.message}});
    }
    const bool measured = has_clearance(record);
    return Json::Object{{"status", run.passed() ? "passed" : "failed"},
                        {"seed", scenario.seed},
                        {"ticks", scenario.ticks_in(scenario.duration)},
                        {"arrived", totals.arrived},
                        {"last_arrival", totals.last_arrival},
                        {"stuck", totals.stuck},
                        {"replans", totals.replans},
                        {"transitions", transitions},
                        {"needs", needs},
                        {"reserved", record.left_reserved},
                        {"least_clearance", measured ? Json(record.least_clearance.distance) : Json()},
                        {"nearest", measured ? encounter_json(scenario, record.least_clearance) : Json()},
                        {"left_free_space", escapes},
                        {"expectations", verdicts},
                        {"agents", agents_json(scenario, record)}};
}

void print_report(const Scenario& scenario, const Run& run) {
    const Totals totals = totals_of(scenario, run.record);
    print_line("Simulated    {} for {} s, in {}, with seed {}", format_count(scenario.agents.size(), "agent"),
               scenario.duration, format_count(scenario.ticks_in(scenario.duration), "step"), scenario.seed);
    const bool has_goals = std::ranges::any_of(
        run.record.agents, [](const AgentRecord& agent) { return agent.count(Occurrence::Kind::new_goal) > 0; });
    print_line("Arrived      {}{}", format_count(totals.arrived),
               has_goals && totals.last_arrival ? fmt::format(", the last after {} s", *totals.last_arrival) : "");
    print_stragglers(scenario, run.record);
    print_line("Stuck        {}", format_count(totals.stuck));
    print_line("Replans      {}", format_count(totals.replans));
    for (const auto& [action, count] : totals.transitions)
        print_line("Transition   {}: {}", action.empty() ? "no action" : action, format_count(count));
    for (const auto& [name, need] : totals.needs)
        print_line("Need         {}: {} succeeded, {} failed, {} cancelled", name, need.succeeded, need.failed,
                   need.cancelled);
    print_clearance(scenario, run.record);

    write_line();
    for (const Verdict& verdict : run.verdicts) {
        print_line("{}  {}: {}{}", verdict.passed ? "ok    " : "FAILED", verdict.name, verdict.message,
                   verdict.passed || verdict.origin.empty() ? "" : fmt::format(" ({})", verdict.origin));
    }
    print_line("{} of {} met", std::ranges::count_if(run.verdicts, &Verdict::passed),
               format_count(run.verdicts.size(), "expectation"));
}

}  // namespace nav::tools::simulate
