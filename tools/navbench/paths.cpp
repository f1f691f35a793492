#include "common/console.h"
#include "common/format.h"
#include "common/world_options.h"
#include "core/failure.h"
#include "core/stopwatch.h"
#include "navbench/benchmarks.h"
#include "navbench/path_run.h"

namespace nav::tools {
namespace {

std::vector<TimedPath> time_paths(const Snapshot& world, const std::vector<Scenario>& scenarios,
                                  const PathOptions& options, const std::string& file) {
    std::vector<TimedPath> queries;
    queries.reserve(scenarios.size());
    Query query;
    for (const Scenario& scenario : scenarios) {
        const detail::Stopwatch stopwatch;
        Result<Path> path = query.find_path(world, scenario.start, scenario.goal, options);
        const double seconds = stopwatch.seconds();
        if (!path) detail::fail("{}:{}: {}", file, scenario.line, path.error().message);
        queries.push_back({.scenario = scenario, .path = *std::move(path), .microseconds = seconds * 1e6});
    }
    return queries;
}

std::string describe_violation(const detail::Violation& violation, const Snapshot& world) {
    const std::string place = fmt::format("segment {} at {}", violation.segment + 1, format_point(violation.at));
    if (violation.kind == detail::Violation::Kind::voxel) return place + " is in a blocked voxel or in no volume";
    return fmt::format("{} is {} from a triangle, and must keep {}", place, violation.distance,
                       world.agent().keep_out());
}

/// Reports the first few violations, and returns whether there were none.
bool verify_run(const Snapshot& world, const std::string& file, PathRun& run) {
    constexpr std::uint64_t most_reported = 10;
    std::uint64_t count = 0;
    run.verified = true;
    for (TimedPath& query : run.queries) {
        if (query.path.points.empty()) continue;
        query.violation = detail::verify_path(world, query.path.points);
        if (!query.violation || ++count > most_reported) continue;
        print_note(fmt::format("violation: {}:{}: {}: {}", file, query.scenario.line, run.algorithm,
                               describe_violation(*query.violation, world)));
    }
    if (count > most_reported) print_note(fmt::format("and {} more; --csv marks them all", count - most_reported));
    return count == 0;
}

Exit run_paths(const Arguments& arguments) {
    const auto& file = arguments.get<std::string>("scenarios");
    const auto csv = arguments.find<std::string>("csv");
    if (std::error_code ignored; csv && std::filesystem::equivalent(*csv, file, ignored)) {
        detail::fail("{}: --csv would overwrite the scenarios; name another file", *csv);
    }
    std::vector<Scenario> scenarios = read_scenarios(file);
    if (const auto limit = arguments.find<std::uint64_t>("limit"); limit && *limit < scenarios.size()) {
        scenarios.resize(*limit);
    }
    const Snapshot world = open_world(arguments).snapshot();

    std::vector<PathRun> runs;
    const auto algorithms =
        arguments.find<std::vector<std::string>>("algorithm").value_or(std::vector{algorithm_names().front()});
    runs.reserve(algorithms.size());
    for (const std::string& algorithm : algorithms) {
        const detail::PathSetting& finder = *detail::find_path_setting("algorithm");
        PathOptions options;
        finder.set(options, static_cast<double>(std::ranges::find(finder.choices, algorithm) - finder.choices.begin()));
        apply_tuning_options(arguments, options);
        runs.push_back({algorithm, time_paths(world, scenarios, options, file)});
    }
    // After all timing, so that it does not push the finders' data out of the caches.
    bool clear = true;
    if (arguments.flag("verify")) {
        for (PathRun& run : runs) clear = verify_run(world, file, run) && clear;
    }

    if (csv) write_output_file(*csv, path_runs_csv(runs));
    if (arguments.flag("json")) {
        print_json(path_runs_json(runs));
    } else {
        print_path_runs(runs);
    }
    return clear ? Exit::yes : Exit::no;
}

}  // namespace

Command paths_benchmark() {
    const Options options{
        {.name = "scenarios",
         .type = Type::text,
         .value_name = "FILE",
         .help = "A Moving AI .3dscen, or rows of sx sy sz gx gy gz [reference_length]",
         .required = true},
        {.name = "algorithm",
         .type = Type::names,
         .help = "The finders to compare, of: " + join(algorithm_names()),
         .choices = algorithm_names()},
        {.name = "limit", .type = Type::integer, .help = "Run only the first N scenarios", .range = {.min = 1}},
        {.name = "verify",
         .help = "Check every segment against the collision triangles and the voxels, and exit with 1 on a violation"},
        {.name = "csv",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Also write one row for each query to a file"},
    };
    return {.name = "paths",
            .summary = "Times path queries and compares their lengths with references.",
            .options = options + tuning_options() + world_options() + Options{json_option()},
            .examples = {"navbench paths baked --scenarios routes.scen --verify",
                         "navbench paths baked --scenarios A1.3dmap.3dscen --limit 1000 --json",
                         "navbench paths baked --scenarios routes.csv --csv queries.csv"},
            .run = run_paths};
}

}  // namespace nav::tools
