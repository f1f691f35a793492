#include "authoring/scenario/expectation_tables.h"

#include <fmt/ranges.h>

#include "agents/simulation/messages.h"
#include "base/message.h"

namespace nav::detail::simulation {
namespace {

using Figure = Expectation::Figure;

/// Reads an expectation's range from a number, or from a table with `min`, `max` or both.
void read_range(const TomlValue& value, Expectation& expectation) {
    const Figure figure = expectation.figure;
    const bool is_limit =
        figure == Figure::goal_distance || figure == Figure::most_acceleration || figure == Figure::longest_wait;
    const auto bound = [&](const TomlValue& number) {
        if (figure == Figure::arrived && number.is_text()) {
            if (number.text() != "all") number.expected("a number of agents, or \"all\"");
            return static_cast<double>(expectation.agents.size());
        }
        return is_limit || figure == Figure::clearance ? number.not_negative()
                                                       : static_cast<double>(read_count(number));
    };
    if (!value.is_table()) {
        if (!is_limit) expectation.min = bound(value);
        if (figure != Figure::clearance) expectation.max = bound(value);
        return;
    }
    if (value.only({"min", "max"}).members.empty()) value.refuse(excerpt(value.key) + " needs 'min' or 'max'");
    if (const TomlValue* min = value.find("min")) expectation.min = bound(*min);
    if (const TomlValue* max = value.find("max")) expectation.max = bound(*max);
    if (expectation.min > expectation.max) value.refuse("'min' is above 'max'");
}

/// Reads the agents and the period that all expectations of a table share. The result's name is the suffix of their
/// names.
Expectation read_scope(const TomlValue& table, const ScenarioSpec& scenario) {
    Expectation scope;
    if (const TomlValue* agents = table.find("agents")) {
        scope.agents = read_agents(*agents, scenario);
        scope.name += fmt::format(" of {}", fmt::join(read_names(*agents), ", "));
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

std::vector<std::string> needs_of(const std::vector<std::size_t>& agents, const ScenarioSpec& scenario) {
    std::vector<std::string> names;
    for (const std::size_t agent : agents) {
        const auto file = scenario.team_of(agent).needs;
        if (!file) continue;
        for (const Need& need : scenario.needs_files[*file].needs) {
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

}  // namespace

std::vector<Expectation> read_expectations(const TomlValue& table, const ScenarioSpec& scenario) {
    using Kind = Occurrence::Kind;
    table.only({"agents", "after", "by", "arrived", "stuck", "replans", "transitions", "needs", "goal_distance",
                "clearance", "reserved", "overlaps", "most_acceleration", "longest_wait"});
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
                                      {"reserved", Figure::reserved},
                                      {"overlaps", Figure::overlaps},
                                      {"most_acceleration", Figure::most_acceleration},
                                      {"longest_wait", Figure::longest_wait}}) {
        const TomlValue* value = table.find(key);
        if (value == nullptr) continue;
        const bool is_of_each = figure == Figure::most_acceleration || figure == Figure::longest_wait;
        if (is_of_each && (table.find("after") != nullptr || table.find("by") != nullptr))
            value->refuse(fmt::format("'{}' is of the whole run; give it a table without 'after' or 'by'", key));
        if ((figure == Figure::clearance || figure == Figure::reserved || figure == Figure::overlaps) &&
            !scope.name.empty())
            value->refuse(
                fmt::format("'{}' is of the whole run; give it a table without 'agents', 'after' or 'by'", key));
        add(*value, key, figure);
        if (figure == Figure::goal_distance && table.find("after") == nullptr)
            expectations.back().period.after = std::min(scope.period.by, scenario.duration);
    }
    for (const TomlValue& action : members_of(table, "transitions", "{ dive = 1 }"))
        add(action, "transitions." + action.key, Figure::occurrences, Kind::transition, action.key);
    for (const TomlValue& need : members_of(table, "needs", "{ charge = { failed = 0 } }")) {
        index_among(needs_of(scope.agents, scenario), need.key, "need", need.origin);
        for (const TomlValue& outcome : need.only({"succeeded", "failed", "cancelled"}).members) {
            const Kind ended = outcome.key == "failed" ? Kind::need_failed : Kind::need_cancelled;
            add(outcome, fmt::format("needs.{}.{}", need.key, outcome.key), Figure::occurrences,
                outcome.key == "succeeded" ? Kind::need_succeeded : ended, need.key);
        }
    }
    if (expectations.empty()) table.refuse("this table expects nothing; give it a key such as 'arrived'");
    return expectations;
}

}  // namespace nav::detail::simulation
