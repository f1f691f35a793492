#pragma once

#include "agents/simulation/scenario_spec.h"
#include "authoring/text/toml_value.h"
#include "authoring/text/world_tables.h"

// Readers for the kinds of value that several tables of a scenario take. Each throws `Failure`, with the line.

namespace nav::detail::simulation {

/// Returns the value as compact JSON. Dates and numbers that are not finite become null.
std::string toml_as_json(const TomlValue& value);

std::uint64_t read_count(const TomlValue& value, std::uint64_t least = 0, std::uint64_t most = INT64_MAX);
std::vector<std::string> read_names(const TomlValue& value);

/// Reads an entity's name or a table of properties, as the properties to match.
Properties read_entity_choice(const TomlValue& value);
std::variant<Vec3, RandomPlace> read_place(const TomlValue& value);
Goal read_goal(const TomlValue& value);
/// Reads a time, which must be within the scenario's duration.
double read_time(const TomlValue& value, const ScenarioSpec& scenario);
/// Reads names of agents, teams or groups, and returns the indices of their agents, in order and once each.
std::vector<std::size_t> read_agents(const TomlValue& value, const ScenarioSpec& scenario);

}  // namespace nav::detail::simulation
