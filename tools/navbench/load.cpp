#include "common/failure.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "nav/inspect.h"
#include "navbench/benchmarks.h"
#include "navbench/report.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

Exit run_load(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    const std::uint64_t rounds = arguments.find<std::uint64_t>("repeat").value_or(5);
    Sample times;
    double first = 0;
    double best = Bounds::infinity;
    MemoryReport memory;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const Stopwatch stopwatch;
        const World world = unwrap(World::open(source.folder, source.options));
        const double seconds = stopwatch.seconds();
        times.add(seconds);
        best = std::min(best, seconds);
        if (round > 0) continue;
        first = seconds;
        memory = report_memory(world.snapshot());
    }

    print_report(Json::Object{{"sublevels", memory.chunks.size()},
                              {"file_bytes", memory.total.file_bytes},
                              {"resident_bytes", memory.total.resident_bytes},
                              {"first_us", first * 1e6},
                              {"median_us", times.median().value() * 1e6},
                              {"best_us", best * 1e6}},
                 arguments);
    return Exit::yes;
}

}  // namespace

Command load_benchmark() {
    const Option repeat{
        .name = "repeat", .type = Type::integer, .help = "Open the world N times. Default: 5", .range = {1, 1e6}};
    return {.name = "load",
            .summary = "Times opening a world, from its files to ready to search.",
            .options = Options{repeat} + world_options() + Options{json_option()},
            .examples = {"navbench load baked --agent drone",
                         "navbench load baked --agent drone --sublevels hangar --repeat 20 --json"},
            .run = run_load};
}

}  // namespace nav::tools
