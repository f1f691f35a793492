#include "navquery/simulate/report.h"

#include "common/output/console.h"
#include "common/output/format.h"

namespace nav::tools::simulate {
namespace {

Json encounter_json(const ScenarioOutline& scenario, const SimulationReport::Encounter& encounter) {
    return Json::Object{
        {"agent", scenario.agents[encounter.agent].name}, {"time", encounter.time}, {"at", encounter.at}};
}

Json agents_json(const ScenarioOutline& scenario, const SimulationReport& report) {
    Json::Array agents;
    for (const SimulationReport::Agent& agent : report.agents) {
        agents.emplace_back(Json::Object{{"name", scenario.agents[agents.size()].name},
                                         {"state", to_string(agent.state)},
                                         {"path_status", to_string(agent.status)},
                                         {"at", agent.position},
                                         {"arrival", agent.arrival},
                                         {"goal_distance", agent.goal_distance},
                                         {"replans", agent.replans}});
    }
    return agents;
}

/// Lists the agents that were given a goal and did not reach it.
void print_stragglers(const ScenarioOutline& scenario, const SimulationReport& report) {
    constexpr std::size_t most_listed = 10;
    std::size_t count = 0;
    for (std::size_t i = 0; i < report.agents.size(); ++i) {
        const SimulationReport::Agent& agent = report.agents[i];
        if (agent.arrival || !agent.had_goal || ++count > most_listed) continue;
        print_line("  {}: {}{} at {:.6g},{:.6g},{:.6g}", scenario.agents[i].name, to_string(agent.state),
                   agent.state == JourneyState::no_path ? fmt::format(" ({})", to_string(agent.status)) : "",
                   agent.position.x, agent.position.y, agent.position.z);
    }
    if (count > most_listed) print_line("  and {} more", format_count(count - most_listed));
}

void print_clearance(const ScenarioOutline& scenario, const SimulationReport& report) {
    if (report.least_clearance) {
        const SimulationReport::Encounter& least = *report.least_clearance;
        print_line("Clearance    {:.6g} at the least: {} at {:.6g},{:.6g},{:.6g} after {} s", least.distance,
                   scenario.agents[least.agent].name, least.at.x, least.at.y, least.at.z, least.time);
    } else {
        print_line("Clearance    not measured: there are no collision triangles");
    }
}

}  // namespace

Json report_json(const ScenarioOutline& scenario, const SimulationReport& report) {
    Json::Object transitions;
    for (const auto& [action, count] : report.transitions) transitions.push_back({action, count});
    Json::Object needs;
    for (const auto& [name, need] : report.needs) {
        needs.push_back(
            {name,
             Json::Object{{"succeeded", need.succeeded}, {"failed", need.failed}, {"cancelled", need.cancelled}}});
    }
    Json::Array violations;
    for (const SimulationReport::Encounter& violation : report.left_free_space)
        violations.push_back(encounter_json(scenario, violation));
    Json::Array verdicts;
    for (const SimulationReport::Verdict& verdict : report.verdicts) {
        verdicts.emplace_back(Json::Object{{"name", verdict.name},
                                           {"place", verdict.place.empty() ? Json() : Json(verdict.place)},
                                           {"passed", verdict.passed},
                                           {"message", verdict.message}});
    }
    const auto& least = report.least_clearance;
    return Json::Object{{"status", report.passed ? "passed" : "failed"},
                        {"seed", report.seed},
                        {"ticks", scenario.steps_in(scenario.duration)},
                        {"arrived", report.arrived},
                        {"last_arrival", report.last_arrival},
                        {"stuck", report.stuck},
                        {"replans", report.replans},
                        {"transitions", transitions},
                        {"needs", needs},
                        {"reserved", report.left_reserved},
                        {"least_clearance", least ? Json(least->distance) : Json()},
                        {"nearest", least ? encounter_json(scenario, *least) : Json()},
                        {"left_free_space", violations},
                        {"overlaps", report.overlaps},
                        {"most_acceleration", report.most_acceleration},
                        {"longest_wait", report.longest_wait},
                        {"least_turn_radius", report.least_turn_radius},
                        {"expectations", verdicts},
                        {"agents", agents_json(scenario, report)}};
}

void print_report(const ScenarioOutline& scenario, const SimulationReport& report) {
    print_line("Simulated    {} for {} s, in {}, with seed {}", format_count(scenario.agents.size(), "agent"),
               scenario.duration, format_count(scenario.steps_in(scenario.duration), "step"), report.seed);
    const bool has_goals = std::ranges::any_of(report.agents, &SimulationReport::Agent::had_goal);
    print_line("Arrived      {}{}", format_count(report.arrived),
               has_goals && report.last_arrival ? fmt::format(", the last after {} s", *report.last_arrival) : "");
    print_stragglers(scenario, report);
    print_line("Stuck        {}", format_count(report.stuck));
    print_line("Replans      {}", format_count(report.replans));
    for (const auto& [action, count] : report.transitions)
        print_line("Transition   {}: {}", action.empty() ? "no action" : action, format_count(count));
    for (const auto& [name, need] : report.needs)
        print_line("Need         {}: {} succeeded, {} failed, {} cancelled", name, need.succeeded, need.failed,
                   need.cancelled);
    print_clearance(scenario, report);
    print_line("Motion       {} overlapped; acceleration up to {:.4g}; waits of up to {} s{}",
               format_count(report.overlaps, "pair"), report.most_acceleration, report.longest_wait,
               report.least_turn_radius ? fmt::format("; turn radius from {:.4g}", *report.least_turn_radius) : "");
    write_line();
    for (const SimulationReport::Verdict& verdict : report.verdicts) {
        print_line("{}  {}: {}{}", verdict.passed ? "ok    " : "FAILED", verdict.name, verdict.message,
                   verdict.passed || verdict.place.empty() ? "" : fmt::format(" ({})", verdict.place));
    }
    print_line("{} of {} met", std::ranges::count_if(report.verdicts, &SimulationReport::Verdict::passed),
               format_count(report.verdicts.size(), "expectation"));
}

}  // namespace nav::tools::simulate
