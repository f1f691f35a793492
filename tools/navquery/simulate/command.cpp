#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/platform/files.h"
#include "navquery/batch/mesh_files.h"
#include "navquery/operation.h"
#include "navquery/simulate/report.h"
#include "navquery/simulate/trace.h"

namespace nav::tools::simulate {
namespace {

void refuse_overwriting(const std::filesystem::path& trace, const ScenarioOutline& scenario,
                        const Arguments& arguments) {
    std::vector<std::filesystem::path> inputs{scenario.file, arguments.find_path("entities").value_or("")};
    for (const ScenarioOutline::NeedsFile& needs : scenario.needs_files) inputs.push_back(needs.path);
    for (const std::filesystem::path& input : inputs) {
        if (same_file(trace, input)) fail("{}: is an input of this run; give --trace another file", utf8_of(trace));
    }
}

Exit run_simulate(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    const nav::Scenario scenario = unwrap(nav::Scenario::read(arguments.get_path("scenario")));
    const ScenarioOutline& outline = scenario.outline();
    const SimulationOptions options{source.options, arguments.find<std::uint64_t>("seed"),
                                    read_entities_option(arguments), read_mesh_file};
    const double interval = arguments.find<double>("trace-interval").value_or(outline.trace_interval);
    const auto trace_file = arguments.find_path("trace");
    if (trace_file) refuse_overwriting(*trace_file, outline, arguments);

    Simulation simulation = unwrap(Simulation::start(folder_source(source.folder), scenario, options));
    const std::string trace =
        trace_file ? record_trace(simulation, outline, options.seed.value_or(outline.seed), interval) : "";
    const SimulationReport report = unwrap(simulation.finish());
    if (trace_file) write_output_file(*trace_file, trace);
    if (arguments.flag("json")) {
        print_json(report_json(outline, report));
    } else {
        print_report(outline, report);
    }
    for (const std::string& warning : report.warnings) print_warning(warning);
    return report.passed ? Exit::yes : Exit::no;
}

}  // namespace
}  // namespace nav::tools::simulate

namespace nav::tools {

Command simulate_command() {
    const Options own{
        {.name = "scenario",
         .type = Type::text,
         .value_name = "SCENARIO.toml",
         .help = "The agents, events and expectations",
         .required = true,
         .positional = true},
        {.name = "trace", .type = Type::text, .value_name = "FILE", .help = "Record the run as JSON, to replay"},
        {.name = "trace-interval",
         .type = Type::number,
         .value_name = "SECONDS",
         .help = "The time between the trace's frames, in place of the scenario's",
         .range = positive},
        {.name = "seed", .type = Type::integer, .help = "In place of the scenario's seed"},
        entities_option(),
        json_option()};
    return {.name = "simulate",
            .summary = "Flies agents through a scenario, and checks its expectations.",
            .options = world_options("The agent profile, in place of the scenario's") + own,
            .examples = {"navquery simulate baked scenarios/squad.toml",
                         "navquery simulate baked scenarios/squad.toml --seed 7 --trace run.json"},
            .run = simulate::run_simulate};
}

}  // namespace nav::tools
