#pragma once

#include <string>
#include <vector>

#include "common/world_options.h"
#include "navquery/simulate/scenario.h"

namespace nav::tools::simulate {

struct Run {
    RunRecord record;
    std::vector<Verdict> verdicts;
    /// JSON, if it was asked for.
    std::string trace;

    [[nodiscard]] bool passed() const { return std::ranges::all_of(verdicts, &Verdict::passed); }
};

/// Puts what the command line chose, and its entities, over the scenario's own choice of world.
void choose_world(Scenario& scenario, const OpenOptions& chosen, const std::vector<FileEntity>& entities);

/// Runs a scenario in a world of its own, opened from `folder`. It prints nothing, and the same arguments give the same
/// run. Throws `Failure` for bad input, some of which shows only under way.
Run run_scenario(const std::filesystem::path& folder, const Scenario& scenario, bool with_trace);

}  // namespace nav::tools::simulate
