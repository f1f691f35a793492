#pragma once

#include "agents/simulation/scenario_spec.h"
#include "format/index.h"

namespace nav::detail::simulation {

/// Checks, before a run, that each event's names refer to something at its time. Throws `Failure` with the line.
void check_event_names(const ScenarioSpec& scenario, const Index& index);

}  // namespace nav::detail::simulation
