#pragma once

#include "authoring/scenario/values.h"

namespace nav::detail::simulation {

/// Reads an `[[event]]`. The scenario must have its clock and its agents. Throws `Failure` with the line.
TimedEvent read_event(const TomlValue& table, const ScenarioSpec& scenario);

}  // namespace nav::detail::simulation
