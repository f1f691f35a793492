#pragma once

#include "common/json/json.h"
#include "nav/simulation.h"

namespace nav::tools::simulate {

Json report_json(const ScenarioOutline& scenario, const SimulationReport& report);
/// Prints the report for people, on standard output.
void print_report(const ScenarioOutline& scenario, const SimulationReport& report);

}  // namespace nav::tools::simulate
