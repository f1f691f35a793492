#pragma once

#include "agents/simulation/scenario_spec.h"

namespace nav::detail::simulation {

/// Returns the verdict on whether all agents stayed in free space, followed by one for each expectation.
std::vector<SimulationReport::Verdict> judge_run(const ScenarioSpec& scenario, const RunRecord& record);

}  // namespace nav::detail::simulation
