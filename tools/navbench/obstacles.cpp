#include "common/failure.h"
#include "common/platform/files.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "nav/entities.h"
#include "nav/inspect.h"
#include "nav/spatial.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"
#include "navbench/report.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

/// Opens the world without its entities, because `locate` is slow among the obstacles that they may carry.
Snapshot open_geometry(const WorldSource& source) {
    World world = unwrap(World::open(source.folder, source.options));
    const Snapshot opened = world.snapshot();
    unwrap(world.edit([&](Edit& edit) {
        for (const Entity* entity : list_entities(opened, {})) edit.remove_entity(entity->id);
    }));
    return world.snapshot();
}

/// Times a door that is put up at one place after another, slid by its own width, and taken down.
class DoorRun {
public:
    DoorRun(const WorldSource& source, const Arguments& arguments)
        : folder_(utf8_of(source.folder)),
          world_(unwrap(World::open(source.folder, source.options))),
          geometry_(open_geometry(source)),
          points_(world_.snapshot(), arguments),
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

    [[nodiscard]] Json report() const {
        double build = Bounds::infinity;
        for (int round = 0; round < 3; ++round) build = std::min(build, time_rebuild(world_.snapshot()));
        const double move = move_.median().value_or(0);
        return Json::Object{{"folder", folder_},
                            {"block_us", block_.median().value_or(0) * 1e6},
                            {"move_us", move * 1e6},
                            {"move_p99_us", move_.percentile(99).value_or(0) * 1e6},
                            {"unblock_us", unblock_.median().value_or(0) * 1e6},
                            {"build_us", build * 1e6},
                            {"move_over_build", move / build}};
    }

private:
    /// Draws a point in a tile that has geometry. Most free space is far from any, and a door there would be untypical
    /// and cheap to add.
    Vec3 point_among_geometry() {
        constexpr int tile_layer = 6;
        Vec3 point = points_.next();
        for (int tries = 0; tries < 1000; ++tries, point = points_.next()) {
            if (unwrap(locate(geometry_, point)).layer < tile_layer) break;
        }
        return point;
    }

    std::string folder_;
    World world_;
    Snapshot geometry_;
    PointStream points_;
    Vec3 size_;
    Sample block_;
    Sample move_;
    Sample unblock_;
};

Exit run_obstacles(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    std::vector<DoorRun> runs;
    runs.emplace_back(source, arguments);
    if (const auto other = arguments.find_path("beside")) {
        runs.emplace_back(WorldSource{*other, {.agent = source.options.agent}}, arguments);
    }
    for (std::uint64_t left = arguments.find<std::uint64_t>("count").value_or(500); left > 0; --left) {
        for (DoorRun& run : runs) run.measure_one();
    }
    Json::Array rows;
    for (const DoorRun& run : runs) rows.push_back(run.report());
    print_report(Json::Object{{"worlds", rows}}, arguments);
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
