#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/json.h"
#include "nav/query.h"
#include "navbench/scenarios.h"
#include "world/verify.h"

namespace nav::tools {

struct TimedPath {
    Scenario scenario;
    Path path;
    double microseconds = 0;
    std::optional<detail::Violation> violation;
};

/// One finder's answers to all scenarios.
struct PathRun {
    std::string algorithm;
    std::vector<TimedPath> queries;
    bool verified = false;
};

Json path_runs_json(const std::vector<PathRun>& runs);
void print_path_runs(const std::vector<PathRun>& runs);
/// One row for each query.
std::string path_runs_csv(const std::vector<PathRun>& runs);

}  // namespace nav::tools
