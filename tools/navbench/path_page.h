#pragma once

#include "navbench/path_run.h"

namespace nav::tools {

/// Returns the page of `--html`. `report` is the JSON report on `runs`.
std::string path_runs_page(const std::string& title, const std::vector<PathRun>& runs, const Json& report);

}  // namespace nav::tools
