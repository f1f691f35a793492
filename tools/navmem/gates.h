#pragma once

#include <functional>

#include "common/options.h"

// What can fail a build: budgets, and growth since an earlier bake.

namespace nav::tools {

struct Verdict {
    std::string key;  ///< Its member of the JSON report.
    Json json;
    bool exceeded = false;
    /// Prints the same for people.
    std::function<void()> print;
};

Options budget_options();
/// One for each budget that was given. `report` is the JSON report. Throws `Failure`.
std::vector<Verdict> judge_budgets(const Json& report, const Arguments& arguments);

Options compare_options();
/// For arguments that have `--compare`. Throws `Failure`.
Verdict judge_growth(const Json& report, const Arguments& arguments);

}  // namespace nav::tools
