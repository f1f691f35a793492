#include "agents/simulation/run_record.h"

namespace nav::detail::simulation {

std::size_t AgentRecord::count(Occurrence::Kind kind, const std::string& subject, Period period) const {
    return std::ranges::count_if(history, [&](const Occurrence& each) {
        return each.kind == kind && (subject.empty() || each.subject == subject) && each.time >= period.after &&
               each.time <= period.by;
    });
}

std::optional<double> AgentRecord::arrival(double by) const {
    std::optional<double> time;
    for (const Occurrence& each : history) {
        // A goal that is given at `by` has had no step yet.
        if (each.kind == Occurrence::Kind::new_goal && each.time < by) time.reset();
        if (each.kind == Occurrence::Kind::arrived && each.time <= by && !time) time = each.time;
    }
    return time;
}

void summarise(const RunRecord& record, SimulationReport& report) {
    using Kind = Occurrence::Kind;
    for (std::size_t i = 0; i < record.agents.size(); ++i) {
        const AgentRecord& agent = record.agents[i];
        SimulationReport::Agent& summary = report.agents[i];
        summary.had_goal = agent.count(Kind::new_goal) > 0;
        summary.arrival = agent.arrival();
        summary.replans = agent.count(Kind::replanned);
        report.replans += summary.replans;
        report.last_arrival = std::max(report.last_arrival, summary.arrival);
        if (summary.arrival) ++report.arrived;
        if (agent.count(Kind::stuck) > 0) ++report.stuck;
        for (const Occurrence& each : agent.history) {
            if (each.kind == Kind::transition) ++report.transitions[each.subject];
            if (each.kind == Kind::need_succeeded) ++report.needs[each.subject].succeeded;
            if (each.kind == Kind::need_failed) ++report.needs[each.subject].failed;
            if (each.kind == Kind::need_cancelled) ++report.needs[each.subject].cancelled;
        }
    }
    report.left_reserved = record.left_reserved.size();
    report.left_free_space = record.left_free_space;
    if (record.clearance_measured && std::isfinite(record.least_clearance.distance))
        report.least_clearance = record.least_clearance;
}

}  // namespace nav::detail::simulation
