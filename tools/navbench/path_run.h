#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/json.h"
#include "nav/inspect.h"
#include "navbench/contenders.h"
#include "navbench/scenarios.h"

namespace nav::tools {

struct TimedPath {
    Scenario scenario;
    Path path;
    double microseconds = 0;
    std::optional<Violation> violation;
};

/// Returns the path's length over the reference length, when a path was found and the reference is above 0.
std::optional<double> length_ratio(const TimedPath& query);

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

}  // namespace nav::tools
