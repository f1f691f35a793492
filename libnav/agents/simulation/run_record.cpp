#include "agents/simulation/run_record.h"

#include "agents/simulation/messages.h"
#include "agents/simulation/scenario_spec.h"

namespace nav::detail::simulation {
namespace {

using Figure = Expectation::Figure;
using Verdict = SimulationReport::Verdict;

/// An empty `subject` matches all.
std::size_t occurrences_in(const History& history, Occurrence::Kind kind, const std::string& subject = {},
                           Period period = {}) {
    return std::ranges::count_if(history, [&](const Occurrence& each) {
        return each.kind == kind && (subject.empty() || each.subject == subject) && each.time >= period.after &&
               each.time <= period.by;
    });
}

/// Returns when an agent first arrived after its latest goal was given, ignoring all that came after `by`.
std::optional<double> arrival_in(const History& history, double by = Bounds::infinity) {
    std::optional<double> time;
    for (const Occurrence& each : history) {
        // A goal that is given at `by` has had no step yet.
        if (each.kind == Occurrence::Kind::new_goal && each.time < by) time.reset();
        if (each.kind == Occurrence::Kind::arrived && each.time <= by && !time) time = each.time;
    }
    return time;
}

std::string with_thousands_separators(std::size_t count) {
    if (count < 1000) return std::to_string(count);
    return fmt::format("{},{:03}", with_thousands_separators(count / 1000), count % 1000);
}

double share_of(const History& agent, const Expectation& expectation) {
    if (expectation.figure == Figure::arrived)
        return arrival_in(agent, expectation.period.by).value_or(-1) >= expectation.period.after ? 1 : 0;
    if (expectation.figure == Figure::stuck)
        return occurrences_in(agent, Occurrence::Kind::stuck, {}, expectation.period) > 0 ? 1 : 0;
    return static_cast<double>(occurrences_in(agent, expectation.kind, expectation.subject, expectation.period));
}

/// Returns an expectation's figure, or the figure's extremes. A figure that could not be measured is unset.
std::vector<std::optional<double>> figures_of(const Expectation& expectation, std::size_t index,
                                              const RunRecord& record) {
    if (expectation.figure == Figure::reserved) return {static_cast<double>(record.left_reserved.size())};
    if (expectation.figure == Figure::clearance)
        return {record.clearance_measured ? std::optional(record.least_clearance.distance) : std::nullopt};
    if (expectation.figure == Figure::goal_distance) {
        const auto extremes = record.goal_distances.find(index);
        if (extremes == record.goal_distances.end() || extremes->second.missed) return {std::nullopt};
        return {extremes->second.least, extremes->second.greatest};
    }
    if (expectation.figure == Figure::overlaps) return {static_cast<double>(record.overlaps.size())};
    if (expectation.figure == Figure::most_acceleration || expectation.figure == Figure::longest_wait) {
        const auto member =
            expectation.figure == Figure::longest_wait ? &MotionRecord::longest_wait : &MotionRecord::most_acceleration;
        double most = 0;
        for (const std::size_t agent : expectation.agents) most = std::max(most, record.motions[agent].*member);
        return {most};
    }
    double sum = 0;
    for (const std::size_t agent : expectation.agents) sum += share_of(record.agents[agent], expectation);
    return {sum};
}

std::string range_in_words(const Expectation& expectation) {
    if (expectation.min == expectation.max) return fmt::format("{}", expectation.min);
    if (expectation.max == Bounds::infinity) return fmt::format("at least {}", expectation.min);
    if (expectation.min == 0) return fmt::format("at most {}", expectation.max);
    return fmt::format("{} to {}", expectation.min, expectation.max);
}

Verdict verdict_on(const Expectation& expectation, std::size_t index, const RunRecord& record) {
    // A path at exactly the required clearance can fall short of it by rounding.
    const double tolerance = expectation.figure == Figure::clearance ? 1e-4 * expectation.min : 0;
    // So can a body that uses all of its acceleration exceed that.
    const double excess = expectation.figure == Figure::most_acceleration ? 1e-4 * expectation.max : 0;
    const auto holds = [&](const std::optional<double>& figure) {
        return figure && *figure >= expectation.min - tolerance && *figure <= expectation.max + excess;
    };
    const auto figures = figures_of(expectation, index, record);
    const auto failed = std::ranges::find_if_not(figures, holds);
    const std::optional<double> shown = failed != figures.end() ? *failed : std::ranges::max(figures);
    return {expectation.name, expectation.origin, failed == figures.end(),
            fmt::format("expected {}, {}", range_in_words(expectation),
                        shown ? fmt::format("got {:.7g}", *shown) : "but it could not be measured"),
            std::isfinite(expectation.period.by) ? std::optional(expectation.period.by) : std::nullopt};
}

Verdict free_space_verdict(const ScenarioSpec& scenario, const RunRecord& record) {
    Verdict verdict{"free space", "", record.left_free_space.empty(), "no agent left it"};
    if (verdict.passed) return verdict;
    const Encounter& first = record.left_free_space.front();
    const std::size_t count = record.left_free_space.size();
    verdict.time = first.time;
    verdict.message =
        fmt::format("{} agent{} left it, first {} at {} after {} s", with_thousands_separators(count),
                    count == 1 ? "" : "s", scenario.agents[first.agent].name, point_in_words(first.at), first.time);
    return verdict;
}

}  // namespace

void complete_report(const ScenarioSpec& scenario, const RunRecord& record, SimulationReport& report) {
    using Kind = Occurrence::Kind;
    for (std::size_t i = 0; i < record.agents.size(); ++i) {
        const History& agent = record.agents[i];
        SimulationReport::Agent& summary = report.agents[i];
        summary.had_goal = occurrences_in(agent, Kind::new_goal) > 0;
        summary.arrival = arrival_in(agent);
        summary.replans = occurrences_in(agent, Kind::replanned);
        report.replans += summary.replans;
        report.last_arrival = std::max(report.last_arrival, summary.arrival);
        if (summary.arrival) ++report.arrived;
        if (occurrences_in(agent, Kind::stuck) > 0) ++report.stuck;
        for (const Occurrence& each : agent) {
            if (each.kind == Kind::transition) ++report.transitions[each.subject];
            if (each.kind == Kind::need_succeeded) ++report.needs[each.subject].succeeded;
            if (each.kind == Kind::need_failed) ++report.needs[each.subject].failed;
            if (each.kind == Kind::need_cancelled) ++report.needs[each.subject].cancelled;
        }
    }
    report.overlaps = record.overlaps.size();
    for (const auto& [acceleration, wait, radius] : record.motions) {
        report.most_acceleration = std::max(report.most_acceleration, acceleration);
        report.longest_wait = std::max(report.longest_wait, wait);
        if (radius < report.least_turn_radius.value_or(Bounds::infinity)) report.least_turn_radius = radius;
    }
    report.left_reserved = record.left_reserved.size();
    report.left_free_space = record.left_free_space;
    if (record.clearance_measured && std::isfinite(record.least_clearance.distance))
        report.least_clearance = record.least_clearance;

    report.verdicts = {free_space_verdict(scenario, record)};
    for (std::size_t i = 0; i < scenario.expectations.size(); ++i)
        report.verdicts.push_back(verdict_on(scenario.expectations[i], i, record));
    report.passed = std::ranges::all_of(report.verdicts, &Verdict::passed);
}

}  // namespace nav::detail::simulation
