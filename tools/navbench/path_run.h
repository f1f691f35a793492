#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/json.h"
#include "inspect/verify.h"
#include "nav/query.h"
#include "navbench/contenders.h"
#include "navbench/scenarios.h"

namespace nav::tools {

struct TimedPath {
    Scenario scenario;
    Path path;
    double microseconds = 0;
    std::optional<detail::Violation> violation;
};

/// Length over reference length, for a found path with a reference above 0.
std::optional<double> length_ratio(const TimedPath& query);

/// One contender's answers to all scenarios.
struct PathRun {
    Contender contender;
    std::vector<TimedPath> queries;
    bool verified = false;
};

/// Runs after the first are also set against it.
Json path_runs_json(const std::vector<PathRun>& runs);
void print_path_runs(const std::vector<PathRun>& runs);
/// One row for each query.
std::string path_runs_csv(const std::vector<PathRun>& runs);

}  // namespace nav::tools
