#include "common/failure.h"
#include "common/input/scenarios.h"
#include "common/world/world_options.h"
#include "nav/spatial.h"
#include "navbench/benchmarks.h"
#include "navbench/report.h"
#include "navbench/sample.h"
#include "navbench/timing.h"

namespace nav::tools {
namespace {

/// The times of one kind of pick.
struct PickRun {
    Sample times;
    std::uint64_t queries = 0;
    std::uint64_t found = 0;

    void add(Query& query, const Snapshot& world, const Vec3& from, const PickOptions& options) {
        PickedPlaces picked;
        times.add(least_seconds([&] { picked = unwrap(pick(query, world, from, options)); }));
        ++queries;
        found += picked.places.empty() ? 0 : 1;
    }
    [[nodiscard]] Json row(std::string_view name, const Sample& path_times) const {
        return Json::Object{{"pick", name},
                            {"queries", queries},
                            {"found", found},
                            {"median_us", times.median().value_or(0) * 1e6},
                            {"p99_us", times.percentile(99).value_or(0) * 1e6},
                            {"median_over_path", times.median().value_or(0) / path_times.median().value_or(1)}};
    }
};

/// Returns the offset from an agent's point to where it looks from. For a walker, that is the middle of its head.
Vec3 eye_of(const AgentProfile& agent) {
    Vec3 eye;
    if (agent.walk) eye[agent.walk->z_up ? 2 : 1] = agent.walk->height - agent.radius;
    return eye;
}

Exit run_picks(const Arguments& arguments) {
    const Snapshot world = open_world(arguments).snapshot();
    const double within = arguments.get<double>("within");
    const std::size_t count = arguments.find<std::uint64_t>("count").value_or(1);
    const Vec3 eye = eye_of(world.agent());
    Query query;
    std::uint64_t routes = 0;
    Sample path_times;
    PickRun cover;
    PickRun firing;
    for (const Scenario& route : read_scenarios(arguments.get_path("scenarios"))) {
        Path path;
        const double seconds = least_seconds([&] { path = unwrap(query.find_path(world, route.start, route.goal)); });
        if (path.status != PathStatus::found) continue;
        ++routes;
        path_times.add(seconds);
        // Neither pick may be answered by its start, so the threat sees the start and the target does not.
        const Vec3 from = path.points.front();
        const Vec3 threat = path.position_at(std::min(within, distance(from, path.points[1]))) + eye;
        cover.add(query, world, from, {.within = within, .hidden_from = {threat}, .count = count});
        const Vec3 target = path.position_at(within) + eye;
        if (unwrap(raycast(world, from + eye, target, Sight::ray)).hit())
            firing.add(query, world, from, {.within = within, .visible_from = {target}, .count = count});
    }
    if (routes == 0) fail("none of the scenarios has a path");
    print_report(Json::Object{{"picks", Json::Array{cover.row("cover", path_times), firing.row("firing", path_times)}},
                              {"routes", routes},
                              {"path_median_us", path_times.median().value_or(0) * 1e6}},
                 arguments);
    return Exit::yes;
}

}  // namespace

Command pick_benchmark() {
    const Options own{
        {.name = "scenarios",
         .type = Type::text,
         .value_name = "FILE",
         .help = "The routes, whose starts are picked from",
         .required = true},
        {.name = "within",
         .type = Type::number,
         .value_name = "LENGTH",
         .help = "The longest path to a place",
         .required = true,
         .range = positive},
        {.name = "count", .type = Type::integer, .help = "How many places to pick (default: 1)", .range = {.min = 1}}};
    return {.name = "pick",
            .summary = "Sets the picking of cover and of firing positions beside path queries.",
            .options = own + world_options() + Options{json_option()},
            .examples = {"navbench pick baked --agent drone --scenarios routes.scen --within 30"},
            .run = run_picks};
}

}  // namespace nav::tools
