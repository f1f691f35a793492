#include "navquery/simulate/expectations.h"

#include "common/format.h"
#include "common/text.h"
#include "navquery/simulate/values.h"

namespace nav::tools::simulate {
namespace {

using Figure = Expectation::Figure;

/// A number, or a table with `min`, `max` or both.
void read_range(const TomlValue& value, Expectation& expectation) {
    const Figure figure = expectation.figure;
    const bool is_length = figure == Figure::clearance || figure == Figure::goal_distance;
    const auto bound = [&](const TomlValue& number) {
        if (figure == Figure::arrived && number.is_text()) {
            if (number.text() != "all") number.expected("a number of agents, or \"all\"");
            return static_cast<double>(expectation.agents.size());
        }
        return is_length ? number.not_negative() : static_cast<double>(read_count(number));
    };
    if (!value.is_table()) {
        if (figure != Figure::goal_distance) expectation.min = bound(value);
        if (figure != Figure::clearance) expectation.max = bound(value);
        return;
    }
    if (value.only({"min", "max"}).members.empty()) value.refuse(excerpt(value.key) + " needs 'min' or 'max'");
    if (const TomlValue* min = value.find("min")) expectation.min = bound(*min);
    if (const TomlValue* max = value.find("max")) expectation.max = bound(*max);
    if (expectation.min > expectation.max) value.refuse("'min' is above 'max'");
}

/// What all the expectations of a table share. Its name is how theirs end.
Expectation read_scope(const TomlValue& table, const Scenario& scenario) {
    Expectation scope;
    if (const TomlValue* agents = table.find("agents")) {
        scope.agents = read_agents(*agents, scenario);
        scope.name += " of " + join(read_names(*agents));
    } else {
        for (std::size_t i = 0; i < scenario.agents.size(); ++i) scope.agents.push_back(i);
    }
    if (const TomlValue* after = table.find("after")) {
        scope.period.after = read_time(*after, scenario);
        scope.name += fmt::format(" after {} s", scope.period.after);
    }
    if (const TomlValue* by = table.find("by")) {
        scope.period.by = read_time(*by, scenario);
        if (scope.period.by < scope.period.after) by->expected("no earlier than 'after'");
        scope.name += fmt::format(" by {} s", scope.period.by);
    }
    return scope;
}

std::vector<std::string> needs_of(const std::vector<std::size_t>& agents, const Scenario& scenario) {
    std::vector<std::string> names;
    for (const std::size_t agent : agents) {
        const auto file = scenario.teams[scenario.agents[agent].team].needs;
        if (!file) continue;
        for (const Need& need : scenario.needs[*file].needs.needs()) {
            if (std::ranges::count(names, need.name) == 0) names.push_back(need.name);
        }
    }
    return names;
}

std::span<const TomlValue> members_of(const TomlValue& table, std::string_view key, std::string_view example) {
    const TomlValue* value = table.find(key);
    if (value == nullptr) return {};
    if (!value->is_table()) value->expected(fmt::format("a table, such as {}", example));
    return value->members;
}

double share_of(const AgentRecord& agent, const Expectation& expectation) {
    if (expectation.figure == Figure::arrived)
        return agent.arrival(expectation.period.by).value_or(-1) >= expectation.period.after ? 1 : 0;
    if (expectation.figure == Figure::stuck)
        return agent.count(Occurrence::Kind::stuck, {}, expectation.period) > 0 ? 1 : 0;
    return static_cast<double>(agent.count(expectation.kind, expectation.subject, expectation.period));
}

/// The figure, or its extremes. One that could not be measured is unset.
std::vector<std::optional<double>> figures_of(const Expectation& expectation, std::size_t position,
                                              const RunRecord& record) {
    if (expectation.figure == Figure::reserved) return {static_cast<double>(record.left_reserved)};
    if (expectation.figure == Figure::clearance)
        return {record.clearance_measured ? std::optional(record.least_clearance.distance) : std::nullopt};
    if (expectation.figure == Figure::goal_distance) {
        const auto spread = record.goal_distances.find(position);
        if (spread == record.goal_distances.end() || spread->second.missed) return {std::nullopt};
        return {spread->second.least, spread->second.greatest};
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

Verdict verdict_on(const Expectation& expectation, std::size_t position, const RunRecord& record) {
    // A path that keeps exactly its distance has rounded points.
    const double slack = expectation.figure == Figure::clearance ? 1e-4 * expectation.min : 0;
    const auto holds = [&](const std::optional<double>& figure) {
        return figure && *figure >= expectation.min - slack && *figure <= expectation.max;
    };
    const auto figures = figures_of(expectation, position, record);
    const auto failed = std::ranges::find_if_not(figures, holds);
    const std::optional<double> shown = failed != figures.end() ? *failed : std::ranges::max(figures);
    return {expectation.name, expectation.origin, failed == figures.end(),
            fmt::format("expected {}, {}", range_in_words(expectation),
                        shown ? fmt::format("got {:.7g}", *shown) : "but it could not be measured")};
}

Verdict free_space_verdict(const Scenario& scenario, const RunRecord& record) {
    Verdict verdict{"free space", "", record.escapes.empty(), "no agent left it"};
    if (verdict.passed) return verdict;
    const Encounter& first = record.escapes.front();
    verdict.message = fmt::format("{} left it, first {} at {} after {} s", format_count(record.escapes.size(), "agent"),
                                  scenario.agents[first.agent].name, format_point(first.at), first.time);
    return verdict;
}

}  // namespace

std::vector<Expectation> read_expectations(const TomlValue& table, const Scenario& scenario) {
    using Kind = Occurrence::Kind;
    table.only({"agents", "after", "by", "arrived", "stuck", "replans", "transitions", "needs", "goal_distance",
                "clearance", "reserved"});
    const Expectation scope = read_scope(table, scenario);
    std::vector<Expectation> expectations;
    const auto add = [&](const TomlValue& value, const std::string& name, Figure figure, Kind kind = Kind::replanned,
                         const std::string& subject = {}) {
        expectations.push_back(
            {figure, kind, subject, scope.agents, scope.period, 0, Bounds::infinity, name + scope.name, value.origin});
        read_range(value, expectations.back());
    };
    for (const auto& [key, figure] : {std::pair{"arrived", Figure::arrived},
                                      {"stuck", Figure::stuck},
                                      {"replans", Figure::occurrences},
                                      {"goal_distance", Figure::goal_distance},
                                      {"clearance", Figure::clearance},
                                      {"reserved", Figure::reserved}}) {
        const TomlValue* value = table.find(key);
        if (value == nullptr) continue;
        if ((figure == Figure::clearance || figure == Figure::reserved) && !scope.name.empty())
            value->refuse(
                fmt::format("'{}' is of the whole run; give it a table without 'agents', 'after' or 'by'", key));
        add(*value, key, figure);
        if (figure == Figure::goal_distance && table.find("after") == nullptr)
            expectations.back().period.after = std::min(scope.period.by, scenario.duration);
    }
    for (const TomlValue& action : members_of(table, "transitions", "{ dive = 1 }"))
        add(action, "transitions." + action.key, Figure::occurrences, Kind::transition, action.key);
    for (const TomlValue& need : members_of(table, "needs", "{ charge = { failed = 0 } }")) {
        position_among(needs_of(scope.agents, scenario), need.key, "need", need.origin);
        for (const TomlValue& outcome : need.only({"succeeded", "failed", "cancelled"}).members) {
            const Kind ended = outcome.key == "failed" ? Kind::need_failed : Kind::need_cancelled;
            add(outcome, fmt::format("needs.{}.{}", need.key, outcome.key), Figure::occurrences,
                outcome.key == "succeeded" ? Kind::need_succeeded : ended, need.key);
        }
    }
    if (expectations.empty()) table.refuse("this table expects nothing; give it a key such as 'arrived'");
    return expectations;
}

std::vector<Verdict> judge_run(const Scenario& scenario, const RunRecord& record) {
    std::vector<Verdict> verdicts{free_space_verdict(scenario, record)};
    for (std::size_t i = 0; i < scenario.expectations.size(); ++i)
        verdicts.push_back(verdict_on(scenario.expectations[i], i, record));
    return verdicts;
}

}  // namespace nav::tools::simulate
