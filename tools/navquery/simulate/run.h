#pragma once

#include <string>
#include <vector>

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/world_options.h"
#include "nav/simulation.h"

// Runs a scenario for `navquery simulate` and `navquery view`. Each function throws `Failure` for bad input.

namespace nav::tools::simulate {

using NeedsFile = ScenarioOutline::NeedsFile;

/// A scenario file, and what the command line puts over it.
struct Scenario {
    nav::Scenario contents;
    /// The needs files are inputs too, so no output may replace them.
    std::vector<NeedsFile> needs = contents.outline().needs_files;
    double trace_interval = contents.outline().trace_interval;
    SimulationOptions options{};
};

struct Run {
    SimulationReport record;
    /// The trace as JSON, or empty when none was asked for.
    std::string trace;

    [[nodiscard]] bool passed() const { return record.passed; }
};

inline Scenario read_scenario(const std::filesystem::path& file) {
    return {unwrap(nav::Scenario::read(file))};
}

inline void choose_world(Scenario& scenario, const OpenOptions& chosen, const std::vector<FileEntity>& entities) {
    scenario.options.world = chosen;
    scenario.options.entities = entities;
}

/// Runs a scenario to its end in the world that `folder` holds. It prints nothing.
Run run_scenario(const std::filesystem::path& folder, const Scenario& scenario, bool with_trace);

/// Calls `body`, and puts `origin` before the message of any `Failure`.
template <class Body>
auto blaming(const std::string& origin, const Body& body) {
    auto result = guarded(body);
    if (!result) fail("{}: {}", origin, result.error().message);
    return unwrap(std::move(result));
}

}  // namespace nav::tools::simulate
