#include <cmath>
#include "common/failure.h"
#include "common/input/scenarios.h"
#include "common/world/body_options.h"
#include "common/world/world_options.h"
#include "navbench/benchmarks.h"
#include "navbench/report.h"
#include "navbench/sample.h"
#include "navbench/timing.h"

namespace nav::tools {
namespace {

/// The time that the body takes from rest to rest along a straight line.
double straight_duration(double length, const BodyLimits& body) {
    const double peak = std::min(body.speed, std::sqrt(body.acceleration * length));
    return length / peak + peak / body.acceleration;
}

double flown_length(const Trajectory& flight) {
    constexpr int pieces = 16;
    double sum = 0;
    for (const Manoeuvre& manoeuvre : flight.manoeuvres) {
        for (int i = 0; i < pieces; ++i)
            sum +=
                length(manoeuvre.after(manoeuvre.duration * (i + 0.5) / pieces).velocity) * manoeuvre.duration / pieces;
    }
    return sum;
}

Exit run_flights(const Arguments& arguments) {
    const std::optional<TrajectoryOptions> options = read_body_options(arguments);
    if (!options) fail("give --speed and --acceleration");
    const Snapshot world = open_world(arguments).snapshot();
    Query query;
    std::uint64_t paths = 0;
    std::uint64_t flights = 0;
    Sample path_times;
    Sample flight_times;
    Sample lengths;
    Sample durations;
    for (const Scenario& route : read_scenarios(arguments.get_path("scenarios"))) {
        Path path;
        const double seconds = least_seconds([&] { path = unwrap(query.find_path(world, route.start, route.goal)); });
        if (path.status != PathStatus::found || path.length == 0) continue;
        ++paths;
        path_times.add(seconds);
        Trajectory flight;
        flight_times.add(
            least_seconds([&] { flight = unwrap(find_trajectory(query, world, route.start, route.goal, *options)); }));
        if (flight.status != PathStatus::found) continue;
        ++flights;
        lengths.add(flown_length(flight) / path.length);
        durations.add(flight.duration / straight_duration(path.length, options->body));
    }
    if (paths == 0) fail("none of the scenarios has a path");
    print_report(Json::Object{{"paths", paths},
                              {"flights", flights},
                              {"length_over_path", lengths.mean()},
                              {"duration_over_straight", options->body.winged() ? Json() : Json(durations.mean())},
                              {"median_us", flight_times.median().value_or(0) * 1e6},
                              {"p99_us", flight_times.percentile(99).value_or(0) * 1e6},
                              {"median_over_path", flight_times.median().value_or(0) / path_times.median().value_or(1)},
                              {"mean_over_path", flight_times.mean().value_or(0) / path_times.mean().value_or(1)}},
                 arguments);
    return Exit::yes;
}

}  // namespace

Command flights_benchmark() {
    const Option scenarios{
        .name = "scenarios", .type = Type::text, .value_name = "FILE", .help = "The routes to fly", .required = true};
    return {.name = "flights",
            .summary = "Sets trajectories within a body's limits beside the paths that guide them.",
            .options = Options{scenarios} + body_options() + world_options() + Options{json_option()},
            .examples = {"navbench flights baked --agent drone --scenarios routes.scen --speed 8 --acceleration 10"},
            .run = run_flights};
}

}  // namespace nav::tools
