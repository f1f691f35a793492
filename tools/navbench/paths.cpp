#include "common/arguments/output_guard.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "navbench/baseline.h"
#include "navbench/benchmarks.h"
#include "navbench/path_run.h"

namespace nav::tools {
namespace {

/// Answers one scenario, and keeps the least time that it has taken.
void time_path(Query& query, const Snapshot& world, const PathOptions& options, const std::string& file,
               TimedPath& timed) {
    const Stopwatch stopwatch;
    Result<Path> path = query.find_path(world, timed.scenario.start, timed.scenario.goal, options);
    timed.microseconds = std::min(timed.microseconds, stopwatch.seconds() * 1e6);
    if (!path) fail("{}:{}: {}", file, timed.scenario.line, path.error().message);
    timed.path = *std::move(path);
}

/// The runs take turns, so that a busy machine slows them all alike. A turn has several scenarios, and
/// each run goes first as often as the others, so that none gains from the caches that another has filled.
void time_runs(const Snapshot& world, const Arguments& arguments, std::vector<PathRun>& runs) {
    constexpr std::size_t turn_length = 16;
    const auto& file = arguments.get<std::string>("scenarios");
    const std::size_t count = runs.front().queries.size();
    std::vector<Query> queries(runs.size());
    for (std::uint64_t i = 0; i < arguments.find<std::uint64_t>("warmup").value_or(0); ++i) {
        for (std::size_t run = 0; run < runs.size(); ++run) {
            TimedPath untimed{.scenario = runs[run].queries[i % count].scenario};
            time_path(queries[run], world, runs[run].contender.options, file, untimed);
        }
    }
    for (std::uint64_t pass = 0; pass < arguments.find<std::uint64_t>("repeat").value_or(1); ++pass) {
        for (std::size_t first = 0; first < count; first += turn_length) {
            for (std::size_t turn = 0; turn < runs.size(); ++turn) {
                const std::size_t run = (pass + first / turn_length + turn) % runs.size();
                for (std::size_t i = first; i < std::min(count, first + turn_length); ++i) {
                    time_path(queries[run], world, runs[run].contender.options, file, runs[run].queries[i]);
                }
            }
        }
    }
}

std::string describe_violation(const Violation& violation, const Snapshot& world) {
    const std::string place = fmt::format("segment {} at {}", violation.segment + 1, format_point(violation.at));
    if (violation.kind == Violation::Kind::voxel) return place + " is in a blocked voxel or in no volume";
    if (violation.kind == Violation::Kind::footing) return place + " has no ground within a step of it";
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
        query.violation = unwrap(verify(world, query.path));
        if (!query.violation || ++count > most_reported) continue;
        print_note(fmt::format("violation: {}:{}: {}: {}", file, query.scenario.line, run.contender.name,
                               describe_violation(*query.violation, world)));
    }
    if (count > most_reported) print_note(fmt::format("and {} more; --csv marks them all", count - most_reported));
    return count == 0;
}

Exit run_paths(const Arguments& arguments) {
    const auto& file = arguments.get<std::string>("scenarios");
    const auto csv = arguments.find_path("csv");
    const auto baseline_file = arguments.find<std::string>("baseline");
    for (const char* output : {"csv", "html"}) {
        for (const char* input : {"scenarios", "baseline"}) refuse_overwriting(arguments, output, input);
    }
    if (arguments.has("tolerance") && !baseline_file) fail("--tolerance needs --baseline");
    std::vector<Scenario> scenarios = read_scenarios(arguments.get_path("scenarios"));
    if (const auto limit = arguments.find<std::uint64_t>("limit"); limit && *limit < scenarios.size()) {
        scenarios.resize(*limit);
    }
    const Snapshot world = open_world(arguments).snapshot();

    std::vector<PathRun> runs;
    std::vector<std::string> names;
    for (const Contender& contender : read_contenders(arguments, world)) {
        names.push_back(contender.name);
        for (const std::string& warning : unknown_name_warnings(contender.options.traveller, world)) {
            print_warning(fmt::format("run '{}': {}", contender.name, warning));
        }
        if (const auto ignored = ignored_settings_warning(contender.options)) {
            print_warning(fmt::format("run '{}': {}", contender.name, *ignored));
        }
        PathRun& run = runs.emplace_back(PathRun{contender});
        for (const Scenario& scenario : scenarios)
            run.queries.push_back({.scenario = scenario, .microseconds = Bounds::infinity});
    }
    const std::string hash = hash_scenarios(scenarios);
    std::optional<Baseline> baseline;
    if (baseline_file) baseline.emplace(*baseline_file, hash, names);

    time_runs(world, arguments, runs);
    // Verification comes after all timing, so that it does not push the finders' data out of the caches.
    bool clear = true;
    if (arguments.flag("verify")) {
        for (PathRun& run : runs) clear = verify_run(world, file, run) && clear;
    }

    Json report = path_runs_json(runs);
    std::vector<std::string> regressions;
    if (baseline) regressions = baseline->regressions(report, arguments.find<double>("tolerance").value_or(1));
    for (const std::string& line : regressions) print_note("regression: " + line);
    report.set("scenarios_hash", hash);
    report.set("regressions", baseline ? Json(regressions) : Json());

    if (csv) write_output_file(*csv, path_runs_csv(runs));
    if (const auto page = arguments.find_path("html")) {
        const std::string title = fmt::format("{} in {}", file, arguments.get<std::string>("world"));
        write_output_file(*page, path_runs_page(title, runs, report));
    }
    if (arguments.flag("json")) {
        print_json(report);
    } else {
        print_path_runs(runs);
        if (baseline && regressions.empty()) print_line("Nothing has regressed since {}.", *baseline_file);
    }
    return clear && regressions.empty() ? Exit::yes : Exit::no;
}

}  // namespace

Command paths_benchmark() {
    const Options options{
        {.name = "scenarios",
         .type = Type::text,
         .value_name = "FILE",
         .help = "A Moving AI .3dscen, or rows of sx sy sz gx gy gz [reference_length]",
         .required = true},
        {.name = "limit", .type = Type::integer, .help = "Run only the first N scenarios", .range = {.min = 1}},
        {.name = "warmup",
         .type = Type::integer,
         .help = "Give each run N untimed queries first. Default: 0",
         .range = {0, 1e7}},
        {.name = "repeat",
         .type = Type::integer,
         .help = "Time every query N times and keep its least. Default: 1",
         .range = {1, 1e6}},
        {.name = "baseline",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Compare with an earlier --json, and exit with 1 if a path is lost or expansions or lengths grow"},
        {.name = "tolerance",
         .type = Type::number,
         .value_name = "PERCENT",
         .help = "How much they may grow. Default: 1",
         .range = not_negative},
        {.name = "verify",
         .help = "Check every segment against the collision triangles and the voxels, and exit with 1 on a violation"},
        {.name = "csv",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Also write one row for each query to a file"},
        {.name = "html",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Also write a page with the distributions of time and length"},
    };
    return {.name = "paths",
            .summary = "Times path queries and compares their lengths with references.",
            .options = options + contender_options() + world_options() + Options{json_option()},
            .examples = {"navbench paths baked --agent drone --scenarios routes.scen --verify --csv queries.csv",
                         "navbench paths baked --agent drone --scenarios routes.scen --algorithm portal,lazy-theta",
                         "navbench paths baked --agent drone --scenarios routes.scen --run smooth=8 --run default",
                         "navbench paths baked --agent drone --scenarios routes.scen --json > before.json",
                         "navbench paths baked --agent drone --scenarios routes.scen --baseline before.json"},
            .run = run_paths};
}

}  // namespace nav::tools
