#include <limits>

#include "base/failure.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {

using detail::unwrap;

TEST_CASE("an end beside a thin floor is snapped to its own side") {
    // The floor passes through a whole voxel, and a tile boundary.
    const double height = 63.5 + GENERATE(range(0, 21)) / 20.0;
    const double side = GENERATE(1.0, -1.0);
    CAPTURE(height, side);
    Triangles scene;
    add_wall(scene, {{-20, height, -20}, {20, height, 20}});
    const Snapshot world = bake_world(unit_agent(), {{{-10, 54, -10}, {10, 74, 10}}}, scene);
    const Vec3 on_floor{0.3, height + side * 0.01, 0.7};
    const Vec3 in_air{5, height + side * 6, 5};
    Query query;

    const Path leaving = unwrap(query.find_path(world, on_floor, in_air));
    REQUIRE(leaving.status == PathStatus::found);
    const Vec3 start = leaving.points.front();
    check_clear_path(leaving, start, in_air, world, scene);
    CHECK((start.y - height) * side > 0);
    CHECK(leaving.start_moved == Approx(distance(on_floor, start)));
    CHECK(leaving.start_moved < 1.5);
    CHECK(leaving.goal_moved == 0);
    CHECK_FALSE(leaving.snap_unchecked);

    const Path landing = unwrap(query.find_path(world, in_air, on_floor));
    check_clear_path(landing, in_air, start, world, scene);
    CHECK(landing.goal_moved == leaving.start_moved);
    CHECK(landing.start_moved == 0);

    CHECK(path_between(query, world, on_floor, in_air).status == PathStatus::start_blocked);
    CHECK(path_between(query, world, in_air, on_floor).status == PathStatus::goal_blocked);
    CHECK(unwrap(query.find_path(world, on_floor, in_air, {.snap = 0.4})).status == PathStatus::start_blocked);
}

TEST_CASE("a goal that hugs a room's wall is never snapped through it") {
    Random random(GENERATE(range(0, 12)));
    const Bounds room{random.point_in({{-7, -7, -7}, {-6, -6, -6}}), random.point_in({{6, 6, 6}, {7, 7, 7}})};
    const Turn turn{.axis = random.direction(), .angle = GENERATE(0.0, 0.6)};
    const Turn back{.axis = turn.axis, .angle = -turn.angle};
    Triangles scene;
    add_box(scene, room);
    scene = turn(scene);
    const Snapshot world = bake_world(unit_agent(), {room.grown(12)}, scene);
    Query query;
    for (int face = 0; face < 6; ++face) {
        Vec3 goal = random.point_in(room.grown(-2));
        goal[face / 2] = face % 2 == 0 ? room.min[face / 2] + 0.01 : room.max[face / 2] - 0.01;
        goal = turn(goal);
        CAPTURE(face, goal, turn.angle);
        const Path path = unwrap(query.find_path(world, {}, goal));
        REQUIRE(path.status == PathStatus::found);
        check_clear_path(path, {}, path.points.back(), world, scene);
        for (const Vec3& point : path.points) CHECK(room.contains(back(point)));
        CHECK(unwrap(query.find_path(world, {16, 16, 16}, goal)).status == PathStatus::unreachable);
    }
}

TEST_CASE("an end in a closet too small for the agent stays blocked however far it may move") {
    Triangles scene;
    add_box(scene, {{0.1, 0.1, 0.1}, {0.9, 0.9, 0.9}});
    const Snapshot world = bake_world(unit_agent(), {{{-10, -10, -10}, {10, 10, 10}}}, scene);
    Query query;
    for (const double snap : {3.0, 8.0, 1e9}) {
        // The centre lines of the voxels pass through the diagonals that the walls' triangles share.
        const Path path = unwrap(query.find_path(world, {5, 5, 5}, {0.5, 0.5, 0.5}, {.snap = snap}));
        CHECK(path.status == PathStatus::goal_blocked);
    }
}

TEST_CASE("without collision triangles, snapping is off unless asked for, and then says it is unchecked") {
    Triangles scene;
    add_wall(scene, {{-20, 0.2, -20}, {20, 0.2, 20}});
    std::vector<BakedChunk> chunks = bake_parts(unit_agent(), {{{-10, -10, -10}, {10, 10, 10}}}, scene);
    chunks[0].collision.clear();
    const Snapshot world = load_world(unit_agent(), chunks).snapshot();
    Query query;
    CHECK(unwrap(query.find_path(world, {0, 0.6, 0}, {5, 5, 5})).status == PathStatus::start_blocked);
    const Path path = unwrap(query.find_path(world, {0, 0.6, 0}, {5, 5, 5}, {.snap = 2}));
    CHECK(path.status == PathStatus::found);
    CHECK(path.snap_unchecked);
    CHECK_FALSE(unwrap(query.find_path(world, {0, 3, 0}, {5, 5, 5}, {.snap = 2})).snap_unchecked);
}

TEST_CASE("an end that is outside, not loaded or blocked has a status of its own") {
    Triangles scene;
    add_wall(scene, {{2, 5, 2}, {8, 5, 8}});
    const std::vector<Bounds> volumes{{{0, 0, 0}, {20, 20, 20}}, {{20, 0, 0}, {40, 20, 20}}};
    World world = load_world(unit_agent(), bake_parts(unit_agent(), volumes, scene));
    const Snapshot before = world.snapshot();
    REQUIRE(world.unload({"part1"}));
    Query query;
    const Vec3 free{15, 15, 15};
    const auto both_ways = [&](const Vec3& end) {
        return std::vector{path_between(query, world.snapshot(), end, free).status,
                           path_between(query, world.snapshot(), free, end).status};
    };
    for (const Vec3& end : {Vec3{10, 30, 10}, Vec3{-0.01, 5, 5}, Vec3{1e300, 0, -1e300}}) {
        CAPTURE(end);
        CHECK(both_ways(end) == std::vector{PathStatus::outside, PathStatus::outside});
    }
    CHECK(both_ways({30, 10, 10}) == std::vector{PathStatus::not_loaded, PathStatus::not_loaded});
    CHECK(both_ways({5, 5, 5}) == std::vector{PathStatus::start_blocked, PathStatus::goal_blocked});
    CHECK(path_between(query, before, free, {30, 10, 10}).status == PathStatus::found);
}

TEST_CASE("an end that is not finite, or a snap distance that makes no sense, is an error") {
    const Snapshot world = bake_world(unit_agent(), {{{0, 0, 0}, {9, 9, 9}}}, {});
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const Vec3 free{1, 1, 1};
    Query query;
    CHECK_FALSE(query.find_path(world, {nan, 1, 1}, free));
    CHECK_FALSE(query.find_path(world, free, {1, 1, Bounds::infinity}));
    CHECK_FALSE(query.find_path(world, free, free, {.snap = -1}));
    CHECK_FALSE(query.find_path(world, free, free, {.snap = nan}));
    CHECK(path_between(query, world, free, free).status == PathStatus::found);
}

TEST_CASE("a start that floats put on a floor is snapped to its front and never behind") {
    const double far = GENERATE(0.0, 5000.0);
    const AgentProfile agent{.radius = 0.25};
    Query query;
    for (int i = 0; i < 10; ++i) {
        const double height = far + 10.1 + 0.1 * i;
        const double stored = static_cast<float>(height);
        Triangles scene;
        add_quad(scene, {0, stored, 0}, {0, 0, 10}, {10, 0, 0});
        // No room above this half.
        add_wall(scene, {{5, stored + 0.4, 0}, {10, stored + 0.4, 10}});
        const Snapshot world = bake_world(agent, {{{0, far, 0}, {10, far + 20, 10}}}, scene);
        const Path path = *query.find_path(world, {2, height, 5}, {2, far + 18, 5});
        REQUIRE(path.status == PathStatus::found);
        CHECK(path.points.front().y > stored);
        CHECK(query.find_path(world, {8, stored, 5}, {8, far + 2, 5})->status == PathStatus::start_blocked);
    }
}

}  // namespace nav::test
