#include "common/failure.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "navbench/benchmarks.h"
#include "navbench/report.h"

namespace nav::tools {
namespace {

struct StreamingSeconds {
    double load = Bounds::infinity;
    double unload = Bounds::infinity;
};

/// Returns the best times of a few rounds. The sublevel must be loaded, and is loaded again afterwards.
StreamingSeconds time_streaming(World& world, const std::string& sublevel) {
    StreamingSeconds best;
    for (int round = 0; round < 3; ++round) {
        Stopwatch watch;
        unwrap(world.unload({sublevel}));
        best.unload = std::min(best.unload, watch.lap());
        unwrap(world.load({sublevel}));
        best.load = std::min(best.load, watch.lap());
    }
    return best;
}

Exit run_streaming(const Arguments& arguments) {
    World world = open_world(arguments);
    WorldSource source = read_world_options(arguments);
    source.options.load_set.clear();
    Json::Array rows;
    const std::vector<std::string> sublevels = world.snapshot().sublevels();
    const std::uint64_t count =
        std::min<std::uint64_t>(arguments.find<std::uint64_t>("limit").value_or(sublevels.size()), sublevels.size());
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::string& sublevel = sublevels[(2 * i + 1) * sublevels.size() / (2 * count)];
        source.options.sublevels = {sublevel};
        World alone = unwrap(World::open(source.folder, source.options));
        const double load_alone = time_streaming(alone, sublevel).load;
        const auto [load, unload] = time_streaming(world, sublevel);
        rows.emplace_back(Json::Object{{"sublevel", sublevel},
                                       {"load_alone_us", load_alone * 1e6},
                                       {"load_us", load * 1e6},
                                       {"unload_us", unload * 1e6}});
    }
    print_report(Json::Object{{"chunks", rows}}, arguments);
    return Exit::yes;
}

}  // namespace

Command streaming_benchmark() {
    const Option limit{
        .name = "limit", .type = Type::integer, .help = "Time only N sublevels, spread over all", .range = {.min = 1}};
    return {.name = "streaming",
            .summary = "Times loading each sublevel, alone and among the others, and unloading it.",
            .options = world_options() + Options{limit, json_option()},
            .examples = {"navbench streaming baked --agent drone",
                         "navbench streaming baked --agent drone --set station --json"},
            .run = run_streaming};
}

}  // namespace nav::tools
