#pragma once

#include "authoring/text/toml_value.h"
#include "navquery/simulate/scenario.h"

// The kinds of value that several tables of a scenario take. Each function throws `Failure`, with the line.

namespace nav::tools::simulate {

using detail::TomlValue;

/// A date becomes null.
Json toml_json(const TomlValue& value);

std::uint64_t read_count(const TomlValue& value, std::uint64_t least = 0, std::uint64_t most = INT64_MAX);
std::vector<std::string> read_names(const TomlValue& value);
Obstacle read_shape(const TomlValue& value);
/// An entity's name, or a table of properties.
Properties read_entity_choice(const TomlValue& value);
std::variant<Vec3, Scatter> read_place(const TomlValue& value);
Goal read_goal(const TomlValue& value);
/// A time within the scenario's duration.
double read_time(const TomlValue& value, const Scenario& scenario);
/// The agents that some names of agents, teams or groups stand for, in order and once each.
std::vector<std::size_t> read_agents(const TomlValue& value, const Scenario& scenario);

/// The position of `name` among `known`. Else it fails with "there is no `noun`" and a suggestion.
std::size_t position_among(const std::vector<std::string>& known, const std::string& name, std::string_view noun,
                           const std::string& origin);

}  // namespace nav::tools::simulate
