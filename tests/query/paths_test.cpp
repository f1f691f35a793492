#include <numbers>
#include <thread>

#include "support/catch.h"
#include "support/files.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

/// The path between two points, checked against the scene.
Path clear_path(const Snapshot& world, const Triangles& scene, const Vec3& from, const Vec3& to) {
    Query query;
    Path path = path_between(query, world, from, to);
    check_clear_path(path, from, to, world, scene);
    return path;
}

Bounds cube_around(const Vec3& centre, double half) {
    return Bounds{centre, centre}.grown(half);
}

}  // namespace

TEST_CASE("a path takes the hole in a wall of no thickness") {
    // On a voxel boundary, on tile boundaries, and off the lattice.
    const double x = GENERATE(20.0, 64.0, 0.0, -64.0, 20.37);
    const double angle = GENERATE(0.0, std::numbers::pi / 4);
    CAPTURE(x, angle);
    Triangles scene;
    add_wall(scene, {{x, -60, -60}, {x, 60, 60}}, {{x, 8, 5}, {x, 14, 11}});
    const Turn turn{.pivot = {x, 0, 0}, .angle = angle};
    scene = turn(scene);
    const Snapshot world = bake_world(unit_agent(), {cube_around(turn.pivot, 20)}, scene);

    Random random(1);
    for (int round = 0; round < 10; ++round) {
        const Vec3 from = turn(random.point_in({{x - 9, -15, -9}, {x - 3, 0, 9}}));
        const Vec3 to = turn(random.point_in({{x + 3, -15, -9}, {x + 9, 0, 9}}));
        const Vec3 hole = turn({x, 11, 8});
        CHECK(clear_path(world, scene, from, to).length < 1.1 * (distance(from, hole) + distance(hole, to)));
    }
}

TEST_CASE("nothing passes between blocked voxels that meet along an edge or at a corner") {
    // The pinch is at `pinch`, inside a tile or where tiles meet.
    const int pinch = GENERATE(20, 64, 0);
    const bool corner = GENERATE(false, true);
    const bool with_hole = GENERATE(false, true);
    CAPTURE(pinch, corner, with_hole);
    const Vec3 centre = Vec3{1, 1, 1} * pinch;
    const Bounds volume = cube_around(centre, 8);
    Grid grid(volume, 1);
    std::vector<Cell> blocked;
    for (std::size_t index = 0; index < grid.size(); ++index) {
        const Cell cell = grid.cell(index);
        const int across = (cell[0] - pinch) + (cell[1] - pinch) + (corner ? cell[2] - pinch : 0);
        const bool in_wall = across == -1 || (corner && across == -2);
        if (!in_wall || (with_hole && cell[0] == pinch + 5)) continue;
        blocked.push_back(cell);
        grid.block(cell);
    }
    const Snapshot world = bake_voxel_world(volume, blocked);

    Query query;
    for (const double reach : {0.5, 3.5, -0.5, -3.0}) {
        const Vec3 middle = centre + Vec3{0, 0, corner ? 0 : 0.5};
        const Vec3 step{reach, reach, corner ? reach : 0};
        const Path path = path_between(query, world, middle - step, middle + step);
        CAPTURE(reach, path.points);
        REQUIRE(path.status == (with_hole ? PathStatus::found : PathStatus::unreachable));
        if (with_hole) CHECK(grid.admits(path.points));
    }
}

TEST_CASE("a slot of the promised width is open at any angle and offset") {
    const bool aligned = GENERATE(true, false);
    Random random(2);
    for (int round = 0; round < (sanitized() ? 20 : 120); ++round) {
        CAPTURE(aligned, round);
        const AgentProfile agent{.radius = random.between(0.2, 1.2), .clearance = round % 2 * 0.3, .voxel_size = 1};
        const double half = agent.keep_out() + (aligned ? 2 : 3.5) / 2;
        const double depth = round % 3 == 0 ? 0 : 3;
        Triangles scene;
        for (const double side : {-1, 1}) {
            add_quad(scene, {-depth, side * half, -50}, {2 * depth, 0, 0}, {0, 0, 100});
            for (const double x : {-depth, depth})
                add_quad(scene, {x, side * half, -50}, {0, side * 50, 0}, {0, 0, 100});
        }
        const Turn turn{.axis = random.direction(), .angle = aligned ? 0 : random.between(0, 2 * std::numbers::pi)};
        const Vec3 offset = random.point_in(cube_around({}, 2));
        scene = moved(turn(scene), offset);
        const Snapshot world = bake_world(agent, {cube_around({}, 15)}, scene);
        clear_path(world, scene, turn({-8, 7, 0}) + offset, turn({8, 6, 2}) + offset);
    }
}

TEST_CASE("a voxel at exactly the agent's distance is free") {
    const Bounds volume{{-4, -4, -4}, {12, 12, 12}};
    Triangles scene;
    add_wall(scene, {{-9, 2.5, -9}, {20, 2.5, 20}});
    add_wall(scene, {{-9, 4.5, -9}, {20, 4.5, 20}});
    const Snapshot world = bake_world(unit_agent(), {volume}, scene);
    CHECK(read_voxels(world, volume).blocked_count() == 2 * 16 * 16);
    CHECK(clear_path(world, scene, {0.5, 3.5, 0.5}, {9.5, 3.5, 7.5}).points.size() == 2);
}

TEST_CASE("sight lines along faces and through corners end with the right answer") {
    const double shift = GENERATE(0.0, 1e6, -1e6);
    const Vec3 origin = Vec3{1, 1, 1} * shift;
    Triangles scene;
    add_wall(scene, {{-99, -70.5, -99}, {99, -70.5, 99}});
    add_box(scene, {{30, 30, -40}, {40, 40, -30}});
    // Specks split the free space, so that the lines cross many octree nodes and boxes.
    for (int i = -60; i <= 60; i += 8) add_box(scene, cube_around({i + 0.5, 9.5, 20.5}, 0.1));
    scene = moved(scene, origin);
    const Snapshot world = bake_world(unit_agent(), {cube_around(origin, 80)}, scene);

    const std::vector<std::pair<Vec3, Vec3>> open{
        {{-70, 0, 0}, {70, 0, 0}},                                          // Along an edge of tiles.
        {{-70, 64, -3}, {70, 64, 41}},                                      // In a face of tiles.
        {{-66, -66, -66}, {66, 66, 66}},                                    // Through corners of voxels and tiles.
        {{66, -66, 0}, {-66, 66, 0}},    {{-70, -70, -70}, {70, -70, 13}},  // On the face of the blocked floor.
        {{0, 0, 0}, {0, 0, 0}},          {{0, 0, 0}, {-1e-9, 0, 1e-9}}};
    for (const auto& [a, b] : open) {
        CAPTURE(shift, a, b);
        for (const Path& path :
             {clear_path(world, scene, origin + a, origin + b), clear_path(world, scene, origin + b, origin + a)}) {
            CHECK(path.points.size() == 2);
            CHECK(path.stats.expanded == 0);
        }
    }
    CHECK(clear_path(world, scene, origin + Vec3{0, 32, -32}, origin + Vec3{64, 32, -32}).points.size() > 2);
    CHECK(clear_path(world, scene, origin, origin + Vec3{64, 64, -64}).points.size() > 2);
}

TEST_CASE("a path takes a far tunnel rather than leave the volume over a wall") {
    const double ceiling = GENERATE(10.0, 10.6, 64.0);
    const Bounds volume{{0, 0, 0}, {30, ceiling, 90}};
    Triangles scene;
    add_wall(scene, {{15, 0, 0}, {15, ceiling, 90}}, {{15, 1, 80}, {15, 5, 84}});
    const Snapshot world = bake_world(unit_agent(), {volume}, scene);
    const Path path = clear_path(world, scene, {10, ceiling - 1, 2}, {20, ceiling - 1, 2});
    CHECK(path.length > 2 * 78);
    CHECK(Grid(volume, 1).admits(path.points));
}

TEST_CASE("a sealed goal in a large cluttered level is unreachable with no search") {
    const Bounds volume{{0, 0, 0}, {260, 70, 260}};
    Random random(3);
    Triangles scene = random_soup(random, {{10, 0, 10}, {180, 70, 260}}, 1500, 12);
    add_box(scene, {{186, 55, 120}, {200, 68, 135}});
    const Snapshot world = bake_world(unit_agent(), {volume}, scene);
    const Vec3 outside{1, 1, 1};
    const Vec3 sealed{193, 60, 128};
    Query query;
    for (const Path& path :
         {path_between(query, world, outside, sealed), path_between(query, world, sealed, outside)}) {
        CHECK(path.status == PathStatus::unreachable);
        CHECK(path.stats.expanded == 0);
        CHECK(path.points.empty());
    }
    CHECK(clear_path(world, scene, outside, {205, 60, 128}).stats.expanded > 0);
}

TEST_CASE("a goal straight overhead is found through a far shaft") {
    Random random(4);
    Triangles scene = random_soup(random, {{20, 0, 20}, {280, 40, 280}}, 1500, 8);
    add_wall(scene, {{0, 20, 0}, {300, 20, 300}}, {{290, 20, 290}, {295, 20, 295}});
    const Snapshot world = bake_world(unit_agent(), {{{0, 0, 0}, {300, 40, 300}}}, scene);
    const Path path = clear_path(world, scene, {5, 17, 5}, {5, 23, 5});
    CHECK(path.length < 1.1 * 2 * distance({5, 17, 5}, {292, 20, 292}));
}

TEST_CASE("a path to its own start is found and has no length") {
    const Snapshot world = bake_world(unit_agent(), {cube_around({}, 10)}, {});
    const Vec3 point = GENERATE(Vec3{}, Vec3{0.1, -7.3, 2.5});
    const Path path = clear_path(world, {}, point, point);
    CHECK(path.length == 0);
    CHECK(path.points == std::vector{point, point});
}

TEST_CASE("ties round a symmetric pillar do not depend on loading, earlier queries or threads") {
    Triangles scene;
    add_box(scene, {{-6, -20, -6}, {6, 20, 6}});
    const std::vector<Bounds> volumes{
        {{-40, -10, -30}, {-3, 10, 30}}, {{-5, -10, -30}, {5, 10, 30}}, {{5, -10, -30}, {40, 10, 30}}};
    const auto ask = [](Query& query, const Snapshot& world) {
        return std::vector{path_between(query, world, {-30, 0, 0}, {30, 0, 0}).points,
                           path_between(query, world, {0, 0, 20}, {0, 0, -20}).points,
                           path_between(query, world, {-20, -5, -20}, {20, 5, 20}).points};
    };
    const Snapshot first = load_world(unit_agent(), bake_parts(unit_agent(), volumes, scene, 1)).snapshot();
    Query fresh;
    const auto expected = ask(fresh, first);
    for (const auto& points : expected) REQUIRE(points.size() > 2);

    const std::vector<BakedChunk> chunks = bake_parts(unit_agent(), volumes, scene, 8);
    Query used;
    Random random(5);
    std::array order{0, 1, 2};
    do {
        CAPTURE(order);
        World world = load_world(unit_agent(), std::array{chunks[order[0]], chunks[order[1]], chunks[order[2]]});
        CHECK(ask(used, world.snapshot()) == expected);
        REQUIRE(world.unload({"part" + std::to_string(order[0])}));
        for (int round = 0; round < 20; ++round) {
            path_between(used, world.snapshot(), random.point_in(first.bounds()), random.point_in(first.bounds()));
        }
        REQUIRE(world.load_chunk(chunks[order[0]].chunk));
        CHECK(ask(used, world.snapshot()) == expected);
    } while (std::ranges::next_permutation(order).found);

    std::array<int, 4> matches{};
    std::vector<std::thread> threads;
    threads.reserve(matches.size());
    for (int& count : matches) {
        threads.emplace_back([&] {
            Query query;
            for (int round = 0; round < 20; ++round) count += ask(query, first) == expected ? 1 : 0;
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(matches == std::array{20, 20, 20, 20});
}

TEST_CASE("a corridor one voxel wide is followed round its bends wherever it lies") {
    std::vector<double> lengths;
    for (const int shift : {0, 10'000}) {
        const Vec3 origin = Vec3{1, 1, 1} * shift;
        const Bounds volume{origin, origin + Vec3{12, 8, 5}};
        // A U, then an L upwards.
        const std::array<Bounds, 4> legs{
            {{{1, 1, 1}, {11, 2, 2}}, {{10, 1, 1}, {11, 2, 4}}, {{1, 1, 3}, {11, 2, 4}}, {{1, 1, 3}, {2, 7, 4}}}};
        Grid grid(volume, 1);
        std::vector<Cell> blocked;
        for (std::size_t index = 0; index < grid.size(); ++index) {
            const Vec3 centre = grid.centre(grid.cell(index)) - origin;
            if (std::ranges::any_of(legs, [&](const Bounds& leg) { return leg.contains(centre); })) continue;
            blocked.push_back(grid.cell(index));
            grid.block(blocked.back());
        }
        const Path path = clear_path(bake_voxel_world(volume, blocked), {}, origin + Vec3{1.5, 1.5, 1.5},
                                     origin + Vec3{1.5, 6.5, 3.5});
        CHECK(grid.admits(path.points));
        CHECK(path.length < 9 + 2 + 9 + 5);
        lengths.push_back(path.length);
    }
    CHECK(lengths[0] == Approx(lengths[1]).margin(1e-3));
}

}  // namespace nav::test
