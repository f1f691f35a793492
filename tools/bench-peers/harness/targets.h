#pragma once

#include "bench-peers/harness/report.h"

namespace nav::peers {

/// Sums up the tables that the report has, each beside the project's target.
void add_measures(Report& report);

}  // namespace nav::peers
