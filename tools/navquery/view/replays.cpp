#include "navquery/view/replays.h"

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/input/text.h"
#include "common/json/json_file.h"
#include "common/output/console.h"
#include "common/platform/files.h"
#include "common/world/annotation_json.h"
#include "nav/contents.h"
#include "navquery/batch/mesh_files.h"
#include "navquery/checks/status_text.h"
#include "navquery/paths/path_file.h"
#include "navquery/simulate/trace.h"
#include "navquery/view/search_replay.h"
#include "navquery/view/simulation_replay.h"

namespace nav::tools {
namespace {

/// A page's searches share this many bytes evenly. In base64 they take 4 MB.
constexpr std::size_t search_bytes = 3'000'000;
constexpr std::size_t simulation_bytes = 30'000'000;

struct TraceFile {
    std::string file;
    Json json;
    bool is_search = false;
};

/// Calls `body`, and puts `file` before the message of any `Failure`.
template <class Body>
void blaming(const std::string& file, const Body& body) {
    if (const Result<> result = guarded(body); !result) fail("{}: {}", file, result.error().message);
}

void refuse_output_over(const std::filesystem::path& input, const Arguments& arguments) {
    if (same_file(input, arguments.get_path("output")))
        fail("{}: is an input of this page; give --output another file", utf8_of(input));
}

TraceFile read_trace_file(const std::string& file) {
    TraceFile trace{file, read_json_file(file)};
    blaming(file, [&] {
        const Json* format = trace.json.find("format");
        const std::string name = format != nullptr && format->string() != nullptr ? *format->string() : "";
        trace.is_search = name == "search-trace";
        if (!trace.is_search && name != "simulation-trace")
            fail("is not a trace; write one with --trace of navquery path or navquery simulate");
        const std::uint64_t version = JsonPlace(trace.json).member("version").natural();
        if (version != 1) fail("is a trace of version {}, and this program reads version 1", version);
    });
    return trace;
}

TraceFile trace_scenario(const std::string& file, const Arguments& arguments, const WorldSource& source) {
    const nav::Scenario scenario = unwrap(nav::Scenario::read(path_from_utf8(file)));
    const ScenarioOutline& outline = scenario.outline();
    for (const ScenarioOutline::NeedsFile& needs : outline.needs_files) refuse_output_over(needs.path, arguments);
    const SimulationOptions options{
        .world = source.options, .entities = read_entities_option(arguments), .read_mesh = read_mesh_file};
    Simulation simulation = unwrap(Simulation::start(folder_source(source.folder), scenario, options));
    const std::string trace = simulate::record_trace(simulation, outline, outline.seed, outline.trace_interval);
    const SimulationReport report = unwrap(simulation.finish());
    for (const std::string& warning : report.warnings) print_warning(warning);
    if (!report.passed) print_warning(file + ": an expectation failed; the page marks it");
    return {file, Json::parse(trace)};
}

Json simulation_json(const JsonPlace& trace, WorldSource& source) {
    const JsonPlace name = trace.member("profile").member("name");
    const std::string& agent = name.text();
    if (!source.options.agent.empty() && source.options.agent != agent)
        fail("was recorded with the agent {}; leave out --agent", excerpt(agent));
    source.options.agent = agent;
    const World world = unwrap(World::open(source.folder, {.agent = agent, .sublevels = std::vector<std::string>()}));
    std::vector<std::string> sublevels;
    for (const auto& sublevel : contents_of(world.snapshot()).sublevels) sublevels.push_back(sublevel.name);
    std::vector<std::string> pieces;
    for (const ListedPiece& piece : list_pieces(world.snapshot())) pieces.push_back(piece.name);
    check_simulation_trace(trace, sublevels, pieces);
    Json packed = pack_simulation_trace(trace, simulation_bytes);
    // A trace gives these only once they differ from the bake, and the page must tell what the difference is.
    packed.set("modifiers", modifiers_json(world.snapshot()));
    packed.set("links", links_json(world.snapshot()));
    return packed;
}

/// The parts of a path's reply that the page shows.
Json shown_path(const std::string& name, const Vec3& from, const Vec3& to, const JsonPlace& reply) {
    std::vector<Vec3> points;
    for (const JsonPlace& point : reply.member("points").items()) points.push_back(point.point());
    Json::Array transitions;
    for (const JsonPlace& step : reply.items_of("transitions")) {
        transitions.emplace_back(
            Json::Object{{"point", step.member("point").index(std::max<std::size_t>(points.size(), 1) - 1)},
                         {"action", step.member("action").text()}});
        std::vector<Vec3> arc;
        for (const JsonPlace& point : step.items_of("arc")) arc.push_back(point.point());
        if (!arc.empty()) transitions.back().set("arc", arc);
    }
    Json shown = Json::Object{{"name", name},     {"from", from},
                              {"to", to},         {"status", reply.member("status").text()},
                              {"points", points}, {"transitions", transitions}};
    for (const char* key : {"length", "cost"}) shown.set(key, reply.member(key).number());
    for (const char* key : {"expanded", "visited", "sight_tests"})
        shown.set(key, reply.member("stats").member(key).natural());
    return shown;
}

Json shown_path(const RequestedPath& wanted) {
    const Json reply = path_json(wanted.path);
    Json shown = shown_path(wanted.name, wanted.from, wanted.to, JsonPlace(reply));
    shown.set("agent", wanted.world.agent().name);
    shown.set("reason",
              describe_path_failure(wanted.path.status, wanted.world, wanted.from, wanted.to, wanted.options.snap));
    shown.set("seconds", wanted.path.stats.seconds);
    shown.set("abstract", wanted.abstract);
    if (const PathStatus status = wanted.path.status;
        status == PathStatus::outside || status == PathStatus::not_loaded) {
        // These two statuses do not say which end is at fault.
        const Path stay = unwrap(Query().find_path(wanted.world, wanted.from, wanted.from, wanted.options));
        shown.set("start_failed", stay.status == status);
    }
    return shown;
}

std::vector<TraceFile> gather_traces(const Arguments& arguments, const WorldSource& source) {
    if (const auto batch = arguments.find_path("batch")) refuse_output_over(*batch, arguments);
    std::vector<TraceFile> traces;
    for (const std::string& file :
         arguments.find<std::vector<std::string>>("replay").value_or(std::vector<std::string>())) {
        refuse_output_over(path_from_utf8(file), arguments);
        traces.push_back(read_trace_file(file));
    }
    const auto scenario = arguments.find<std::string>("scenario");
    if (std::ranges::count(traces, false, &TraceFile::is_search) > (scenario ? 0 : 1))
        fail("a page replays one simulation; give one --scenario or one simulation's trace");
    if (scenario) {
        refuse_output_over(path_from_utf8(*scenario), arguments);
        traces.push_back(trace_scenario(*scenario, arguments, source));
    }
    return traces;
}

}  // namespace

Options replay_options() {
    return path_request_options() +
           Options{{.name = "scenario", .type = Type::text, .value_name = "FILE", .help = "Run this, and replay it"},
                   {.name = "replay",
                    .type = Type::texts,
                    .value_name = "FILE",
                    .help = "Replay a trace that navquery path or navquery simulate wrote"}};
}

Json replays_json(const Arguments& arguments, const LevelChoices& choices, WorldSource& source) {
    std::vector<TraceFile> traces = gather_traces(arguments, source);
    Json simulation;
    for (const TraceFile& trace : traces) {
        if (trace.is_search) continue;
        blaming(trace.file, [&] { simulation = simulation_json(JsonPlace(trace.json), source); });
    }
    std::erase_if(traces, [](const TraceFile& trace) { return !trace.is_search; });

    const std::vector<std::string> agents = viewed_agent_names(source, choices);
    const std::vector<RequestedPath> requested = find_requested_paths(arguments, with_view_defaults(source), agents);
    const auto recorded = static_cast<std::size_t>(std::ranges::count(requested, false, &RequestedPath::from_batch));
    const std::size_t share = search_bytes / std::max<std::size_t>(recorded + traces.size(), 1);
    Json::Array paths;
    Json::Array searches;
    const auto add_search = [&](Json search) {
        search.set("path", paths.size() - 1);
        searches.push_back(std::move(search));
    };
    for (const RequestedPath& wanted : requested) {
        paths.push_back(shown_path(wanted));
        if (!wanted.from_batch) add_search(record_search(wanted, share));
    }
    for (const TraceFile& trace : traces) {
        blaming(trace.file, [&] {
            const JsonPlace root(trace.json);
            const std::string name = utf8_of(path_from_utf8(trace.file).filename());
            paths.push_back(
                shown_path(name, root.member("from").point(), root.member("to").point(), root.member("reply")));
            paths.back().set("agent", agents.front());
            add_search(pack_search_trace(name, root, share));
        });
    }
    Json replays = Json::Object();
    replays.set("paths", std::move(paths));
    replays.set("searches", std::move(searches));
    replays.set("simulation", std::move(simulation));
    return replays;
}

}  // namespace nav::tools
