#include "common/failure.h"
#include "common/input/scenarios.h"
#include "common/output/format.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "nav/spatial.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"
#include "navbench/report.h"

namespace nav::tools {
namespace {

struct RayPass {
    double seconds = Bounds::infinity;
    std::uint64_t hits = 0;
    double distance = 0;
};

std::vector<Scenario> rays_to_cast(const Arguments& arguments, const Snapshot& world) {
    if (const auto file = arguments.find_path("scenarios")) {
        if (arguments.has("count") || arguments.has("seed")) fail("give --scenarios, or --count and --seed, not both");
        return read_scenarios(*file);
    }
    PointStream points(world, arguments);
    std::vector<Scenario> rays(arguments.find<std::uint64_t>("count").value_or(10'000));
    for (Scenario& ray : rays) ray = {.start = points.next(), .goal = points.next()};
    return rays;
}

/// Times all the rays together, because one takes too little time to measure.
RayPass cast_all(const Snapshot& world, const std::vector<Scenario>& rays, Sight sight) {
    RayPass pass;
    const Stopwatch stopwatch;
    for (const Scenario& ray : rays) {
        const RayCast cast = unwrap(raycast(world, ray.start, ray.goal, sight));
        pass.hits += cast.hit() ? 1 : 0;
        pass.distance += cast.distance;
    }
    pass.seconds = stopwatch.seconds();
    return pass;
}

Exit run_rays(const Arguments& arguments) {
    const Snapshot world = open_world(arguments).snapshot();
    const std::vector<Scenario> rays = rays_to_cast(arguments, world);
    const auto sights = arguments.find<std::vector<std::string>>("sight").value_or(std::vector<std::string>{"octree"});

    std::vector<RayPass> best(sights.size());
    for (std::uint64_t round = arguments.find<std::uint64_t>("repeat").value_or(3); round > 0; --round) {
        for (std::size_t i = 0; i < sights.size(); ++i) {
            const RayPass pass = cast_all(world, rays, unwrap(apply_path_options({}, {{"sight", sights[i]}})).sight);
            if (pass.seconds < best[i].seconds) best[i] = pass;
        }
    }

    Json::Array runs;
    const auto count = static_cast<double>(rays.size());
    for (std::size_t i = 0; i < sights.size(); ++i) {
        const auto [seconds, hits, distance] = best[i];
        runs.emplace_back(Json::Object{{"sight", sights[i]},
                                       {"rays", rays.size()},
                                       {"hits", hits},
                                       {"mean_distance", distance / count},
                                       {"mean_us", seconds / count * 1e6},
                                       {"rays_per_second", count / seconds}});
    }
    print_report(Json::Object{{"runs", runs}}, arguments);
    return Exit::yes;
}

}  // namespace

Command rays_benchmark() {
    const std::vector<std::string>& sights = path_setting("sight").choices;
    const Options options{
        {.name = "count",
         .type = Type::integer,
         .help = "How many rays between random free points. Default: 10000",
         .range = {.min = 1, .max = 1e7}},
        seed_option(),
        {.name = "scenarios",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Cast from this file's starts to its goals instead"},
        {.name = "sight", .type = Type::names, .help = "The casts to compare, of: " + join(sights), .choices = sights},
        {.name = "repeat", .type = Type::integer, .help = "Keep the best of N passes. Default: 3", .range = {1, 1e6}},
    };
    return {.name = "rays",
            .summary = "Times ray casts.",
            .options = options + world_options() + Options{json_option()},
            .examples = {"navbench rays baked --agent drone",
                         "navbench rays baked --agent drone --sight octree,ray,sphere --count 2000 --json"},
            .run = run_rays};
}

}  // namespace nav::tools
