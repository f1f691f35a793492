#include "navquery/simulate/run.h"

#include "navquery/simulate/trace.h"

namespace nav::tools::simulate {

Run run_scenario(const std::filesystem::path& folder, const Scenario& scenario, bool with_trace) {
    const ScenarioOutline& outline = scenario.contents.outline();
    Simulation simulation = unwrap(Simulation::start(folder_source(folder), scenario.contents, scenario.options));
    std::string trace;
    if (with_trace)
        trace =
            record_trace(simulation, outline, scenario.options.seed.value_or(outline.seed), scenario.trace_interval);
    return {unwrap(simulation.finish()), std::move(trace)};
}

}  // namespace nav::tools::simulate
