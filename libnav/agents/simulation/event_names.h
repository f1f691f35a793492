#pragma once

#include "agents/simulation/scenario_spec.h"
#include "format/index.h"

namespace nav::detail::simulation {

/// Checks, before a run, that each event's names refer to something at its time. Throws `Failure` with the line.
void check_event_names(const ScenarioSpec& scenario, const Index& index);

/// Returns the traveller less the areas, mediums and abilities that events bring into the world.
Traveller without_names_of_events(Traveller traveller, const ScenarioSpec& scenario);

}  // namespace nav::detail::simulation
