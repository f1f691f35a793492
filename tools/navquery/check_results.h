#pragma once

#include <string>
#include <vector>

#include "common/json.h"
#include "nav/explain.h"

namespace nav::tools {

/// The result of one level check for one of its agents.
struct CheckResult {
    WorldContents::Check check;
    std::string agent;
    Path path;
    bool passed = false;
    std::string message;
};

/// Says what a check found, for `CheckResult::message`.
std::string describe_outcome(const WorldContents::Check& check, const CheckOutcome& outcome);

std::size_t count_failures(const std::vector<CheckResult>& results);

Json checks_json(const std::vector<CheckResult>& results);
std::string checks_junit(const std::vector<CheckResult>& results);
void print_checks(const std::vector<CheckResult>& results);

}  // namespace nav::tools
