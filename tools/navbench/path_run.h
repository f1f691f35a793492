#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/input/scenarios.h"
#include "common/json/json.h"
#include "nav/inspect.h"
#include "navbench/contenders.h"

namespace nav::tools {

struct TimedPath {
    Scenario scenario;
    Path path;
    double microseconds = 0;
    std::optional<Violation> violation;
};

/// One contender's answers to all scenarios.
struct PathRun {
    Contender contender;
    std::vector<TimedPath> queries;
    bool verified = false;
};

/// Both reports also compare each later run with the first.
Json path_runs_json(const std::vector<PathRun>& runs);
void print_path_runs(const std::vector<PathRun>& runs);
/// The table has one row for each query.
std::string path_runs_csv(const std::vector<PathRun>& runs);
/// Returns the page of `--html`. `report` is the JSON report on `runs`.
std::string path_runs_page(const std::string& title, const std::vector<PathRun>& runs, const Json& report);

}  // namespace nav::tools
