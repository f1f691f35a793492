#pragma once

#include <functional>

#include "common/arguments/options.h"

// The limits that can fail a build: budgets, and growth since an earlier bake.

namespace nav::tools {

struct Verdict {
    std::string key;  ///< The name of the verdict's member in the JSON report.
    Json json;
    bool exceeded = false;
    /// Prints the verdict for people.
    std::function<void()> print;
};

Options budget_options();
/// Returns a verdict for each budget that was given. `report` is the JSON report. Throws `Failure`.
std::vector<Verdict> judge_budgets(const Json& report, const Arguments& arguments);

Options compare_options();
/// Compares `report` with what `--compare` names, which must have been given. Throws `Failure`.
Verdict judge_growth(const Json& report, const Arguments& arguments);

}  // namespace nav::tools
