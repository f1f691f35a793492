#pragma once

#include "navquery/simulate/run.h"

namespace nav::tools::simulate {

Json report_json(const Scenario& scenario, const Run& run);
/// The same for people, on standard output.
void print_report(const Scenario& scenario, const Run& run);

}  // namespace nav::tools::simulate
