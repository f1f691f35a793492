#include <array>

#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "common/world/body_options.h"
#include "common/world/world_options.h"
#include "nav/stepped_search.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"
#include "navquery/paths/path_file.h"

namespace nav::tools {
namespace {

/// A path request and its result.
struct PathAnswer {
    Snapshot world;
    Vec3 from;
    Vec3 to;
    PathOptions options;
    /// When this is set, `path` holds an abstract path's waypoints, and its estimated length and cost.
    bool abstract = false;
    bool timed = false;
    Path path;
    std::optional<Vec3> position;
    /// With a body's limits, these hold the flight's rows of time and position, and when it takes each transition.
    std::vector<std::pair<double, Vec3>> rows;
    std::vector<double> transition_times;
};

void take_flight(Trajectory flight, double interval, PathAnswer& answer) {
    constexpr double most_rows = 1e6;
    if (flight.duration / interval > most_rows)
        fail("the flight takes {:g} s, which is over a million rows; give a longer --sample", flight.duration);
    // A row just before the end would make the last line too short to tell its speed.
    for (double row = 0; row * interval < flight.duration * (1 - 1e-9); ++row)
        answer.rows.emplace_back(row * interval, flight.at(row * interval).position);
    if (!flight.manoeuvres.empty()) answer.rows.emplace_back(flight.duration, flight.path.points.back());
    answer.transition_times = std::move(flight.transition_times);
    answer.path = std::move(flight.path);
    answer.path.status = flight.status;
}

void add_flight(const PathAnswer& answer, Json& reply) {
    Json::Array rows;
    for (const auto& [time, at] : answer.rows) rows.emplace_back(Json::Array{time, at.x, at.y, at.z});
    reply.set("duration", answer.rows.empty() ? Json() : Json(answer.rows.back().first));
    reply.set("trajectory", std::move(rows));
    reply.set("transition_times", answer.transition_times);
}

std::string explain_status(const PathAnswer& answer) {
    const Path& path = answer.path;
    std::string failure = describe_path_failure(path.status, answer.world, answer.from, answer.to, answer.options.snap);
    if (!failure.empty()) return failure;
    const bool has_own_cost = std::abs(path.cost - path.length) > 1e-9 * path.length;
    return fmt::format("{} {:.7g}{}, {}, {} expanded", answer.abstract ? "estimated length" : "length", path.length,
                       has_own_cost ? fmt::format(", cost {:.7g}", path.cost) : "",
                       format_count(path.points.size(), "point"), format_count(path.stats.expanded, "node"));
}

/// Lists the reasons why the points may not be safe to fly.
std::vector<std::string> caveats_of(const PathAnswer& answer) {
    std::vector<std::string> caveats;
    if (answer.path.points.empty()) return caveats;
    if (answer.path.snap_unchecked) caveats.emplace_back(unchecked_snap_note);
    if (answer.path.sight == Sight::ray) caveats.emplace_back(bare_ray_note);
    if (answer.abstract) caveats.emplace_back("These are waypoints: the lines between them are not clear.");
    return caveats;
}

/// Returns the options that the search ran with.
PathOptions options_in_effect(const PathAnswer& answer) {
    PathOptions options = options_at(answer.world, answer.from, answer.options);
    if (answer.abstract) options.algorithm = Algorithm::portal;
    return options;
}

void print_path(const PathAnswer& answer) {
    const Path& path = answer.path;
    print_line("{}: {}", to_string(path.status), explain_status(answer));
    if (path.status == PathStatus::partial && !path.points.empty()) {
        print_line("It ends {:.4g} from the goal.", distance(path.points.back(), answer.to));
    }
    if (path.start_moved > 0) print_line("The start moved {:.4g} to reach free space.", path.start_moved);
    if (path.goal_moved > 0) print_line("The goal moved {:.4g} to reach free space.", path.goal_moved);
    for (const std::string& caveat : caveats_of(answer)) write_line(caveat);
    if (!path.forced_filter.empty()) print_line("The start's volume forces the filter '{}'.", path.forced_filter);
    if (answer.timed) {
        print_line("It took {}: {}, {} visited, {}.", format_seconds(path.stats.seconds),
                   format_count(path.stats.iterations, "iteration"), format_count(path.stats.visited, "node"),
                   format_count(path.stats.sight_tests, "sight test"));
    }
    if (!answer.rows.empty())
        print_line("The flight takes {:.4g} s; --json gives its {}.", answer.rows.back().first,
                   format_count(answer.rows.size(), "row"));
    if (answer.position) print_line("At that distance it is at {}.", format_point(*answer.position));
    for (std::size_t i = 0; i < path.points.size(); ++i) {
        print_line("  {}", format_point(path.points[i]));
        const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
        if (step != path.transitions.end()) print_line("    {}", describe_transition(*step));
    }
}

Json event_json(const SearchEvent& event) {
    using Kind = SearchEvent::Kind;
    constexpr std::array kinds{"started", "opened", "improved", "rejected", "expanded", "arrived"};
    constexpr std::array graphs{"octree", "boxes", "regions"};
    Json::Object json{
        {"kind", kinds.at(static_cast<std::size_t>(event.kind))}, {"node", event.node}, {"parent", event.parent}};
    if (event.kind == Kind::started) json.push_back({"graph", graphs.at(static_cast<std::size_t>(event.graph))});
    // Most events are rejections, which change no node, so the trace leaves out their details.
    if (event.kind == Kind::rejected) return json;
    json.insert(json.end(), {{"min", event.bounds.min},
                             {"max", event.bounds.max},
                             {"point", event.point},
                             {"cost", event.cost},
                             {"estimate", event.estimate}});
    return json;
}

/// Finds the answer's path, and returns every step of the search in the manual's `search-trace` format.
std::string trace_search(PathAnswer& answer) {
    // Events become text at once, because a long search would take far more memory as a `Json` tree.
    std::string events;
    SteppedSearch search;
    unwrap(search.begin(answer.world, answer.from, answer.to, answer.options, [&](const SearchEvent& event) {
        events += (events.empty() ? "\n" : ",\n") + event_json(event).dump();
    }));
    unwrap(search.advance(std::numeric_limits<std::uint64_t>::max()));
    answer.path = unwrap(search.path());
    return fmt::format(R"({{"format":"search-trace","version":1,"from":{},"to":{},"reply":{},"events":[{}]}})",
                       Json(answer.from).dump(), Json(answer.to).dump(), path_json(answer.path).dump(), events) +
           '\n';
}

PathAnswer search_for(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.snapshot();
    PathAnswer answer{.world = world,
                      .from = arguments.get<Vec3>("from"),
                      .to = arguments.get<Vec3>("to"),
                      .options = read_search_options(arguments, world),
                      .abstract = arguments.flag("abstract"),
                      .timed = arguments.flag("time")};
    const auto trace_file = arguments.find_path("trace");
    const auto along = arguments.find<double>("position-at");
    if (std::optional<TrajectoryOptions> flight = read_body_options(arguments)) {
        if (answer.abstract || trace_file) fail("a flight goes with neither --abstract nor --trace");
        flight->path = answer.options;
        take_flight(unwrap(find_trajectory(context.query, world, answer.from, answer.to, *flight)), flight->interval,
                    answer);
    } else if (answer.abstract) {
        if (trace_file || along) fail("--abstract goes with neither --trace nor --position-at");
        const AbstractPath route =
            unwrap(context.query.find_abstract_path(world, answer.from, answer.to, answer.options));
        answer.path = {static_cast<const PathOutcome&>(route), route.waypoints, route.estimated_length,
                       route.estimated_cost};
    } else if (trace_file) {
        write_output_file(*trace_file, trace_search(answer));
    } else {
        answer.path = unwrap(context.query.find_path(world, answer.from, answer.to, answer.options));
    }
    if (along && !answer.path.points.empty()) answer.position = answer.path.position_at(*along);
    return answer;
}

Reply answer_path(QueryContext& context, const Arguments& arguments) {
    const auto file = arguments.find<std::string>("output");
    std::string format = arguments.find<std::string>("format").value_or("");
    if (file && format.empty()) format = path_format_of(*file);
    if (!file && !format.empty() && format != "json" && context.json_output) {
        fail("the format '{}' needs an output file, because the reply is JSON", format);
    }

    PathAnswer answer = search_for(context, arguments);
    Reply reply{.json = path_json(answer.path, answer.timed), .exit = exit_for(answer.path.status)};
    if (answer.abstract) {
        reply.json.set("abstract", true);
        reply.json.set("keeps_clearance", false);
    }
    if (arguments.has("position-at")) reply.json.set("position", answer.position);
    if (arguments.has("speed")) add_flight(answer, reply.json);
    std::string encoded;
    if (!format.empty()) {
        const std::vector<std::string> caveats = caveats_of(answer);
        encoded = format == "json" ? reply.json.dump() + '\n' : encode_path(answer.path, format, caveats);
        reply.warnings = caveats;
    }
    if (const auto ignored = ignored_settings_warning(options_in_effect(answer))) reply.warnings.push_back(*ignored);
    std::ranges::copy(unknown_name_warnings(answer.options.traveller, answer.world),
                      std::back_inserter(reply.warnings));
    if (file) write_output_file(path_from_utf8(*file), encoded);

    if (file || format.empty()) {
        reply.print = [answer = std::move(answer)] { print_path(answer); };
    } else {
        reply.print = [answer = std::move(answer), encoded] {
            write_output(encoded);
            if (answer.path.status == PathStatus::found) return;
            print_warning(fmt::format("{}: {}", to_string(answer.path.status), explain_status(answer)));
        };
    }
    return reply;
}

}  // namespace

Operation path_operation() {
    const Options ends{
        {.name = "from", .type = Type::point, .help = "The start", .required = true},
        {.name = "to", .type = Type::point, .help = "The goal", .required = true},
    };
    const Options outputs{
        {.name = "abstract", .help = "Give only the start, waypoints along the route, and the goal"},
        {.name = "position-at",
         .type = Type::number,
         .value_name = "DISTANCE",
         .help = "Also give the point this far along the path",
         .range = not_negative},
        {.name = "time", .help = "Also give the time taken, which differs from run to run"},
        {.name = "trace", .type = Type::text, .value_name = "FILE", .help = "Write the search's steps as JSON"},
        {.name = "output",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Also write the path to a .json, .csv or .obj file",
         .letter = 'o'},
        {.name = "format",
         .type = Type::text,
         .value_name = join(path_formats(), "|"),
         .help = "The file's format, whatever its extension. With no file, print the path in this format",
         .choices = path_formats()},
    };
    return {.name = "path",
            .summary = "Finds a path that keeps clear of the geometry.",
            .options = ends + search_options() + body_options() + outputs,
            .examples = {"navquery path baked --agent drone --from -50,27,0 --to 84,10,-14",
                         "navquery path baked --agent drone --from -50,27,0 --to 84,10,-14 --snap 0 --json",
                         "navquery path baked --agent drone --from -50,27,0 --to 84,10,-14 --speed 8 --acceleration 10",
                         "navquery path baked --agent tug --from -50,27,0 --to 84,10,-14 -o route.obj"},
            .answer = answer_path};
}

}  // namespace nav::tools
