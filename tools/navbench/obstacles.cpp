#include "common/console.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/format.h"
#include "common/stopwatch.h"
#include "common/world_options.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"
#include "navbench/sample.h"
#include "world/graph/world_state.h"

namespace nav::tools {
namespace {

/// What the baker does after voxelising, for every tile: the best of three rounds, on one thread.
double seconds_to_build(const Snapshot& world) {
    double best = Bounds::infinity;
    for (int round = 0; round < 3; ++round) {
        double seconds = 0;
        for (const auto& loaded : detail::Access::state(world).chunks) {
            for (const detail::ChunkBlock& block : loaded->chunk.blocks) {
                if (!block.tile) continue;
                const detail::TileCoverage coverage(loaded->chunk.coverage, detail::tile_origin(block.code));
                detail::TileBits bits;
                block.tile->octree.expand_into(bits);
                coverage.restrict(bits);
                const Stopwatch watch;
                detail::build_tile(bits, coverage);
                seconds += watch.seconds();
            }
        }
        best = std::min(best, seconds);
    }
    return best;
}

/// A door that appears at one place after another, slides by its own width, and goes.
class DoorRun {
public:
    DoorRun(std::string folder, World world, const Arguments& arguments)
        : folder_(std::move(folder)),
          world_(std::move(world)),
          points_(world_.snapshot(), arguments.find<std::uint64_t>("seed").value_or(0)),
          size_(arguments.find<Vec3>("size").value_or(Vec3{8, 12, 1} * world_.snapshot().agent().voxel_size)) {}

    void measure_one() {
        const Vec3 at = point_among_geometry();
        const auto door_at = [&](const Vec3& centre) {
            return Obstacle::box({centre - size_ / 2, centre + size_ / 2});
        };
        Stopwatch watch;
        const ObstacleId id = unwrap(world_.edit([&](Edit& edit) { return edit.block(door_at(at)); }));
        block_.add(watch.lap());
        unwrap(world_.edit([&](Edit& edit) { edit.move_obstacle(id, door_at(at + Vec3{size_.x, 0, 0})); }));
        move_.add(watch.lap());
        unwrap(world_.edit([&](Edit& edit) { edit.unblock(id); }));
        unblock_.add(watch.lap());
    }

    /// Adds its row to the table too.
    Json report(Table& table) const {
        const double build = seconds_to_build(world_.snapshot());
        const double block = block_.median().value_or(0);
        const double move = move_.median().value_or(0);
        const double move_p99 = move_.percentile(99).value_or(0);
        const double unblock = unblock_.median().value_or(0);
        table.add_row({folder_, format_seconds(block), format_seconds(move), format_seconds(move_p99),
                       format_seconds(unblock), format_seconds(build),
                       build > 0 ? fmt::format("{:.2g}", move / build) : "-"});
        return Json::Object{{"folder", folder_},
                            {"block_us", block * 1e6},
                            {"move_us", move * 1e6},
                            {"move_p99_us", move_p99 * 1e6},
                            {"unblock_us", unblock * 1e6},
                            {"build_us", build * 1e6},
                            {"move_over_build", move / build}};
    }

private:
    /// Most free space is far from anything, where doors are neither found nor dear.
    Vec3 point_among_geometry() {
        const Snapshot snapshot = world_.snapshot();
        const detail::WorldState& state = detail::Access::state(snapshot);
        Vec3 point = points_.next();
        for (int tries = 0; tries < 1000; ++tries, point = points_.next()) {
            const detail::Slot slot = state.cells.find(detail::voxel_at(point / state.agent.voxel_size));
            if (slot != detail::no_slot && state.cells[slot].tile) break;
        }
        return point;
    }

    std::string folder_;
    World world_;
    PointStream points_;
    Vec3 size_;
    Sample block_;
    Sample move_;
    Sample unblock_;
};

Exit run_obstacles(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    std::vector<DoorRun> runs;
    runs.emplace_back(utf8_of(source.folder), open_world(arguments), arguments);
    if (const auto other = arguments.find<std::string>("beside")) {
        runs.emplace_back(*other, unwrap(World::open(path_from_utf8(*other), {.agent = source.options.agent})),
                          arguments);
    }
    for (std::uint64_t left = arguments.find<std::uint64_t>("count").value_or(500); left > 0; --left) {
        for (DoorRun& run : runs) run.measure_one();
    }
    Table table({"world", "block", "move", "move p99", "unblock", "build", "move / build"});
    Json::Array rows;
    for (const DoorRun& run : runs) rows.push_back(run.report(table));
    if (arguments.flag("json")) {
        print_json(Json::Object{{"worlds", rows}});
    } else {
        table.print();
    }
    return Exit::yes;
}

}  // namespace

Command obstacles_benchmark() {
    const Options own{
        {.name = "size", .type = Type::point, .help = "Of the obstacle. Default: 8 x 12 x 1 voxels"},
        {.name = "count", .type = Type::integer, .help = "How many places to try (default: 500)", .range = {1, 1e7}},
        {.name = "beside", .type = Type::text, .value_name = "DIR", .help = "Another world to measure in the same run"},
        seed_option(),
        json_option()};
    return {.name = "obstacles",
            .summary = "Times adding, moving and removing a door-sized obstacle, against building every tile.",
            .options = world_options() + own,
            .examples = {"navbench obstacles baked --agent drone",
                         "navbench obstacles baked --agent drone --size 1,2,0.1 --json"},
            .run = run_obstacles};
}

}  // namespace nav::tools
