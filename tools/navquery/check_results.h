#pragma once

#include <string>
#include <vector>

#include "common/json.h"
#include "format/index.h"
#include "nav/query.h"

namespace nav::tools {

/// One level check, for one of its agents.
struct CheckResult {
    detail::LevelCheck check;
    std::string agent;
    Path path;
    bool passed = false;
    /// What was found, for people.
    std::string message;
};

std::size_t count_failures(const std::vector<CheckResult>& results);

Json checks_json(const std::vector<CheckResult>& results);
std::string checks_junit(const std::vector<CheckResult>& results);
void print_checks(const std::vector<CheckResult>& results);

}  // namespace nav::tools
