#include "common/console.h"
#include "common/failure.h"
#include "common/files.h"
#include "navquery/operation.h"
#include "navquery/simulate/report.h"
#include "navquery/simulate/run.h"

namespace nav::tools::simulate {
namespace {

void refuse_overwriting(const std::filesystem::path& trace, const Scenario& scenario, const Arguments& arguments) {
    std::vector<std::filesystem::path> inputs{scenario.contents.outline().file,
                                              arguments.find_path("entities").value_or("")};
    for (const NeedsFile& needs : scenario.needs) inputs.push_back(needs.path);
    for (const std::filesystem::path& input : inputs) {
        if (same_file(trace, input)) fail("{}: is an input of this run; give --trace another file", utf8_of(trace));
    }
}

Exit run_simulate(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    Scenario scenario = read_scenario(arguments.get_path("scenario"));
    choose_world(scenario, source.options, read_entities_option(arguments));
    scenario.options.seed = arguments.find<std::uint64_t>("seed");
    scenario.trace_interval = arguments.find<double>("trace-interval").value_or(scenario.trace_interval);
    const auto trace = arguments.find_path("trace");
    if (trace) refuse_overwriting(*trace, scenario, arguments);

    const Run run = run_scenario(source.folder, scenario, trace.has_value());
    if (trace) write_output_file(*trace, run.trace);
    if (arguments.flag("json")) {
        print_json(report_json(scenario.contents.outline(), run.record));
    } else {
        print_report(scenario.contents.outline(), run.record);
    }
    for (const std::string& warning : run.record.warnings) print_warning(warning);
    return run.passed() ? Exit::yes : Exit::no;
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
