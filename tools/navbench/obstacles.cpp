#include "common/failure.h"
#include "common/platform/files.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "nav/cells.h"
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
        measure_fan(at);
        measure_modifier(at);
        measure_piece();
    }

    [[nodiscard]] Json report() const {
        double build = Bounds::infinity;
        for (int round = 0; round < 3; ++round) build = std::min(build, time_rebuild(world_.snapshot()));
        const double move = move_.median().value_or(0);
        return Json::Object{
            {"folder", folder_},
            {"block_us", block_.median().value_or(0) * 1e6},
            {"move_us", move * 1e6},
            {"move_p99_us", move_.percentile(99).value_or(0) * 1e6},
            {"unblock_us", unblock_.median().value_or(0) * 1e6},
            {"build_us", build * 1e6},
            {"move_over_build", move / build},
            {"fan_over_door", fan_.median().value_or(0) / move},
            {"modifier_over_door", modifier_.median().value_or(0) / move},
            {"piece_over_door",
             pieces_.empty() ? Json() : Json(piece_.median().value_or(0) / piece_door_.median().value_or(1))}};
    }

private:
    template <class Changes>
    double seconds_for(const Changes& changes) {
        const Stopwatch watch;
        unwrap(world_.edit(changes));
        return watch.seconds();
    }

    /// Times the move of an obstacle from one shape to another.
    double seconds_to_move(const Obstacle& from, const Obstacle& to) {
        const ObstacleId id = unwrap(world_.edit([&](Edit& edit) { return edit.block(from); }));
        const double seconds = seconds_for([&](Edit& edit) { edit.move_obstacle(id, to); });
        unwrap(world_.edit([&](Edit& edit) { edit.unblock(id); }));
        return seconds;
    }

    /// The fan is the door, pitched like a blade and turned on by a twelfth of a circle.
    void measure_fan(const Vec3& at) {
        const auto turned = [&](double degrees) {
            return Obstacle::turned_box({at - size_ / 2, at + size_ / 2}, Rotation::degrees({0, 20, degrees}));
        };
        angle_ += 7;
        fan_.add(seconds_to_move(turned(angle_), turned(angle_ + 30)));
    }

    void measure_modifier(const Vec3& at) {
        // The modifier gets the voxels that the door blocks.
        const Bounds box = Bounds{at - size_ / 2, at + size_ / 2}.grown(geometry_.agent().keep_out() +
                                                                        geometry_.agent().voxel_size / 2);
        const ModifierId id = unwrap(world_.edit([&](Edit& edit) { return edit.add_modifier({box, 4}); }));
        const Vec3 slide{size_.x, 0, 0};
        modifier_.add(seconds_for([&](Edit& edit) { edit.move_modifier(id, {box.min + slide, box.max + slide}); }));
        unwrap(world_.edit([&](Edit& edit) { edit.remove_modifier(id); }));
    }

    /// Takes the next piece away, slides a door of its size into its place, and times putting it back.
    void measure_piece() {
        if (pieces_.empty()) return;
        const ListedPiece& piece = pieces_[next_piece_++ % pieces_.size()];
        unwrap(world_.edit([&](Edit& edit) { edit.set_piece(piece.name, false); }));
        const Obstacle door = Obstacle::box(piece.bounds);
        piece_door_.add(seconds_to_move(door.moved_by(Vec3{1, 1, 1} * geometry_.agent().voxel_size), door));
        piece_.add(seconds_for([&](Edit& edit) { edit.set_piece(piece.name, true); }));
    }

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
    Sample fan_;
    Sample modifier_;
    Sample piece_;
    Sample piece_door_;
    std::vector<ListedPiece> pieces_ = list_pieces(geometry_);
    std::size_t next_piece_ = 0;
    double angle_ = 0;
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
            .summary = "Times a door against building every tile, and a fan, a modifier and a piece against the door.",
            .options = world_options() + own,
            .examples = {"navbench obstacles baked --agent drone",
                         "navbench obstacles baked --agent drone --size 1,2,0.1 --json"},
            .run = run_obstacles};
}

}  // namespace nav::tools
