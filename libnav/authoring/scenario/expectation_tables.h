#pragma once

#include "authoring/scenario/values.h"

namespace nav::detail::simulation {

/// Reads the expectations of one `[[expect]]` table. The scenario's agents must have been read. Throws `Failure`.
std::vector<Expectation> read_expectations(const TomlValue& table, const ScenarioSpec& scenario);

}  // namespace nav::detail::simulation
