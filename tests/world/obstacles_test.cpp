#include <map>
#include <thread>

#include "authoring/bake/chunk_baker.h"
#include "base/failure.h"
#include "nav/spatial.h"
#include "support/catch.h"
#include "support/worlds.h"
#include "world/graph/world_state.h"

namespace nav::test {
namespace {

ObstacleId put_up(World& world, const Obstacle& obstacle) {
    return detail::unwrap(world.edit([&](Edit& edit) { return edit.block(obstacle); }));
}

void take_down(World& world, ObstacleId id) {
    detail::unwrap(world.edit([&](Edit& edit) { edit.unblock(id); }));
}

Path fly(const World& world, const Vec3& from, const Vec3& to, const PathOptions& options = {}) {
    return detail::unwrap(Query().find_path(world.snapshot(), from, to, options));
}

/// A wall at x = 20 with one doorway.
World two_rooms() {
    Triangles scene;
    add_wall(scene, {{20, 0, 0}, {20, 16, 16}}, {{20, 9, 9}, {20, 15, 15}});
    return bake_living_world(unit_agent(), {{{0, 0, 0}, {40, 16, 16}}}, scene);
}

constexpr Bounds doorway{{20, 9, 9}, {20, 15, 15}};
constexpr Vec3 west_room{3, 3, 3};
constexpr Vec3 east_room{37, 3, 3};

double gap_between(const Bounds& a, const Bounds& b) {
    Vec3 gap;
    for (int axis = 0; axis < 3; ++axis)
        gap[axis] = std::max({0.0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]});
    return length(gap);
}

/// Many are slabs across the whole of a long, narrow world, so that it keeps falling apart and growing together.
Obstacle random_obstacle(Random& random, const Bounds& volume) {
    const Vec3 at = random.point_in(volume);
    const std::size_t kind = random.below(5);
    if (kind == 0) return Obstacle::sphere(at, random.between(0, 9));
    if (kind == 1) return Obstacle::voxel(at);
    Bounds box{at, at + random.point_in({{0, 0, 0}, {30, 12, 12}})};
    if (kind == 2) return Obstacle::box(box);
    const int across = random.below(3) == 0 ? 2 : 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis == across) box.max[axis] = box.min[axis];
        if (axis == across || (axis == 0 && kind == 3)) continue;
        box.min[axis] = volume.min[axis];
        box.max[axis] = volume.max[axis];
    }
    return Obstacle::box(box);
}

/// Each region's component, and then the borders between those, by numbers that go up in Morton order.
std::vector<std::uint32_t> partition_of(const Snapshot& snapshot) {
    const detail::WorldState& world = detail::Access::state(snapshot);
    std::map<std::uint32_t, std::uint32_t> renumbered;
    std::vector<std::uint32_t> partition;
    world.cells.for_each([&](detail::Slot slot) {
        for (std::uint32_t region = 0; region < world.cells[slot].region_count(); ++region) {
            const auto next = static_cast<std::uint32_t>(renumbered.size());
            partition.push_back(renumbered.try_emplace(world.components.of(slot, region), next).first->second);
        }
    });
    std::vector<std::uint32_t> borders;
    for (const auto& [component, number] : renumbered) {
        for (const auto& border : world.components.borders_of(component)) {
            borders.push_back(number << 16 | renumbered.at(border.to));
        }
    }
    std::sort(borders.begin(), borders.end());
    partition.insert(partition.end(), borders.begin(), borders.end());
    return partition;
}

void check_same_answers(const World& edited, const World& fresh, Random& random, const Bounds& volume) {
    REQUIRE(partition_of(edited.snapshot()) == partition_of(fresh.snapshot()));
    for (const Hierarchy hierarchy : {Hierarchy::never, Hierarchy::always}) {
        const Vec3 from = random.point_in(volume);
        const Vec3 to = random.point_in(volume);
        const Path path = fly(edited, from, to, {.hierarchy = hierarchy});
        const Path expected = fly(fresh, from, to, {.hierarchy = hierarchy});
        CHECK(path.status == expected.status);
        CHECK(path.points == expected.points);
    }
}

TEST_CASE("an obstacle blocks exactly the voxels that come nearer than radius and clearance") {
    const AgentProfile agent{.radius = 0.4, .clearance = 0.35, .voxel_size = 0.5};
    const Bounds volume{{26, -4, -4}, {38, 4, 4}};
    Random random(61);
    for (int round = 0; round < 9; ++round) {
        // On a grid of quarters, so that some voxels are at exactly that distance.
        const auto snapped = [](const Vec3& p) {
            return Vec3{std::floor(p.x * 4), std::floor(p.y * 4), std::floor(p.z * 4)} / 4;
        };
        const Vec3 at = snapped(random.point_in(volume.grown(-2)));
        const Obstacle obstacle =
            std::array{Obstacle::box({at, at + snapped(random.point_in({{0, 0, 0}, {5, 3, 1}}))}),
                       Obstacle::sphere(at, random.between(0, 3)), Obstacle::voxel(at)}[round % 3];
        World world = bake_living_world(agent, {volume}, {});
        put_up(world, obstacle);
        const Grid grid = read_voxels(world.snapshot(), volume);
        const Bounds solid = round % 3 == 2 ? grid.cube(grid.cell_at(at)) : obstacle.bounds;
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < grid.size(); ++i) {
            const bool near = gap_between(grid.cube(grid.cell(i)), solid) < 0.75 + obstacle.radius;
            wrong += grid.blocked(grid.cell(i)) != near ? 1 : 0;
        }
        CHECK(grid.blocked_count() > 0);
        CHECK(wrong == 0);
    }
}

TEST_CASE("with nothing inflated, a voxel obstacle blocks one voxel and a flat box one layer") {
    const Bounds volume{{0, 0, 0}, {8, 8, 8}};
    const AgentProfile agent{.voxel_size = 1};
    detail::Workers workers(1);
    const BakedChunk map = detail::bake_voxels({"map", agent, {volume}}, {}, workers).baked;
    World world = load_world(agent, {&map, 1});
    put_up(world, Obstacle::voxel({1.5, 2, 3.9}));
    CHECK(read_voxels(world.snapshot(), volume).blocked_count() == 1);
    put_up(world, Obstacle::box({{5, 0, 0}, {5, 8, 8}}));
    CHECK(read_voxels(world.snapshot(), volume).blocked_count() == 65);
}

TEST_CASE("overlapping obstacles go independently, and older snapshots stay as they were") {
    World world = two_rooms();
    const Snapshot before = world.snapshot();
    const Path open = fly(world, west_room, east_room);
    const ObstacleId door = put_up(world, Obstacle::box(doorway));
    const ObstacleId boulder = put_up(world, Obstacle::sphere({20, 12, 12}, 6));
    CHECK(fly(world, west_room, east_room).status == PathStatus::unreachable);
    CHECK(fly(world, west_room, east_room).stats.expanded == 0);
    CHECK(detail::unwrap(Query().find_path(before, west_room, east_room)).points == open.points);
    take_down(world, door);
    CHECK(fly(world, west_room, east_room).status == PathStatus::unreachable);
    take_down(world, boulder);
    CHECK(fly(world, west_room, east_room).points == open.points);
    CHECK(put_up(world, Obstacle::box(doorway)) > boulder);
}

TEST_CASE("an obstacle far away leaves the level's walls, and its other tiles, alone") {
    Triangles scene;
    add_wall(scene, {{20, 0, 0}, {20, 16, 16}}, doorway);
    World world = bake_living_world(unit_agent(), {{{0, 0, 0}, {1000, 16, 16}}}, scene);
    const Snapshot before = world.snapshot();
    const Path detour = fly(world, west_room, east_room);
    put_up(world, Obstacle::box({{900, 2, 2}, {904, 6, 6}}));
    CHECK(detour.points.size() > 2);
    CHECK(fly(world, west_room, east_room).points == detour.points);
    const Snapshot after = world.snapshot();
    const auto first_cell = [](const Snapshot& snapshot) {
        const detail::CellMap& cells = detail::Access::state(snapshot).cells;
        return &cells[cells.find({3, 3, 3})];
    };
    CHECK(first_cell(after) == first_cell(before));
}

TEST_CASE("a move that changes no voxel rebuilds no cell, and rays still see it") {
    World world = two_rooms();
    const auto ball_at = [](double x) { return Obstacle::sphere({x, 4.5, 4.5}, 1.25); };
    const ObstacleId id = put_up(world, ball_at(10.5));
    const auto cell_after = [&](double x) {
        detail::unwrap(world.edit([&](Edit& edit) { edit.move_obstacle(id, ball_at(x)); }));
        const Snapshot snapshot = world.snapshot();
        CHECK(detail::unwrap(raycast(snapshot, {2, 4.5, 4.5}, {18, 4.5, 4.5}, Sight::ray)).point.x ==
              Approx(x - 1.25).margin(1e-4));
        const detail::CellMap& cells = detail::Access::state(snapshot).cells;
        return cells[cells.find({3, 3, 3})].tile;
    };
    const auto first = cell_after(10.5);
    CHECK(cell_after(10.501) == first);
    CHECK(cell_after(10.9) != first);
}

TEST_CASE("a sphere whose surface would take many seconds is refused") {
    World world = bake_living_world(unit_agent(), {Bounds{{}, {}}.grown(3000)}, {});
    const Result<ObstacleId> put = world.edit([](Edit& edit) { return edit.block(Obstacle::sphere({}, 2000)); });
    REQUIRE(!put);
    CHECK(put.error().code == ErrorCode::limit_exceeded);
}

TEST_CASE("a group of edits with one failure changes nothing") {
    World world = two_rooms();
    const std::uint64_t revision = world.snapshot().revision();
    const auto failure_of = [&](const std::function<void(Edit&)>& bad) {
        const Result<> result = world.edit([&](Edit& edit) {
            edit.block(Obstacle::box(doorway));
            bad(edit);
            CHECK(edit.block(Obstacle::voxel(west_room)) == 0);
        });
        REQUIRE_FALSE(result);
        return result.error().message;
    };
    CHECK(failure_of([](Edit& edit) { edit.unblock(99); }) == "there is no obstacle 99");
    CHECK_THAT(failure_of([](Edit& edit) {
                   edit.block(Obstacle::box({{1, 2, 3}, {4, 1, 6}}));
               }),
               ContainsSubstring("inside out"));
    CHECK_THAT(failure_of([](Edit& edit) {
                   edit.block(Obstacle::sphere({std::nan(""), 0, 0}, 1));
               }),
               ContainsSubstring("finite"));
    CHECK_THAT(failure_of([](Edit& edit) { edit.set_link("hatch", false); }), ContainsSubstring("hatch"));
    CHECK(world.snapshot().revision() == revision);
    CHECK(fly(world, west_room, east_room).status == PathStatus::found);
}

TEST_CASE("a vast obstacle is refused only where the world is vast too") {
    const Obstacle vast = Obstacle::sphere({0, 0, 0}, 40'000);
    World small = two_rooms();
    put_up(small, vast);
    CHECK(fly(small, west_room, east_room).status == PathStatus::start_blocked);
    World large = bake_living_world(unit_agent(), {{{0, 0, 0}, {1e5, 1e5, 1e5}}}, {});
    CHECK_THROWS_WITH(put_up(large, vast), ContainsSubstring("the limit is"));
}

TEST_CASE("snapping leaves an obstacle that holds the point, and crosses none") {
    World world = bake_living_world(unit_agent(), {{{0, 0, 0}, {16, 8, 8}}}, {});
    const Obstacle plate = Obstacle::box({{8.6, -1, -1}, {8.6, 9, 9}});
    const ObstacleId id = put_up(world, plate);
    // The nearest free point is at x = 8, through the plate.
    CHECK(detail::unwrap(project(world.snapshot(), {8.61, 4, 4})).point.x > 10);
    CHECK(detail::unwrap(project(world.snapshot(), {8.59, 4, 4})).point.x < 8);
    detail::unwrap(world.edit([&](Edit& edit) { edit.move_obstacle(id, Obstacle::box({{8.6, -1, -1}, {12, 9, 9}})); }));
    CHECK(detail::unwrap(project(world.snapshot(), {9, 4, 4})).point.x < 8);
    put_up(world, Obstacle::box({{8.2, -1, -1}, {8.2, 9, 9}}));
    CHECK(detail::unwrap(project(world.snapshot(), {9, 4, 4})).point.x > 13);
}

TEST_CASE("rays, spheres and the paths that see by them stop at obstacles") {
    World world = two_rooms();
    put_up(world, Obstacle::sphere({10, 3, 3}, 2));
    const Vec3 end{18, 3, 3};
    CHECK(detail::unwrap(raycast(world.snapshot(), west_room, end, Sight::ray)).distance == Approx(5).margin(1e-4));
    CHECK(detail::unwrap(raycast(world.snapshot(), west_room, end, Sight::sphere)).distance ==
          Approx(4.5).margin(1e-4));
    CHECK(detail::unwrap(raycast(world.snapshot(), west_room, end)).distance == Approx(4));
    const Path path = fly(world, west_room, end, {.sight = Sight::sphere});
    const Triangle centre{{10, 3, 3}, {10, 3, 3}, {10, 3, 3}};
    CHECK(clearance_of(path.points, {&centre, 1}, 10) >= 2.5 - 1e-4);
}

TEST_CASE("after any edits and streaming, a world answers as a fresh one with the obstacles that are left") {
    const int seed = GENERATE(1, 2, 3, 4);
    Random random(seed);
    const Bounds volume{{-70, 0, 52}, {200, 10, 76}};
    const std::vector<BakedChunk> chunks = bake_parts(
        unit_agent(), {{volume.min, {90, 10, 76}}, {{80, 0, 52}, volume.max}}, random_soup(random, volume, 30, 14));
    Annotations annotations;
    if (seed % 2 == 0) {
        annotations.modifiers = {{.volume = {{-20, 0, 0}, {140, 4, 99}}, .medium = "water"},
                                 {.volume = {{50, 0, 60}, {170, 7, 99}}, .cost = 3}};
        annotations.rules = {{"air", "water", "dive"}};
    }
    World world = load_world(unit_agent(), chunks, annotations);
    std::map<ObstacleId, Obstacle> standing;
    const auto change = [&](Edit& edit) {
        const std::size_t choice = standing.empty() ? 8 : random.below(9);
        const Obstacle obstacle = random_obstacle(random, volume);
        const auto some = std::next(
            standing.begin(), static_cast<std::ptrdiff_t>(random.below(std::max<std::size_t>(standing.size(), 1))));
        if (choice < standing.size()) {
            edit.unblock(some->first);
            standing.erase(some);
        } else if (choice < 6) {
            edit.move_obstacle(some->first, some->second = obstacle);
        } else {
            standing[edit.block(obstacle)] = obstacle;
        }
    };
    for (int step = 0; step < 30; ++step) {
        CAPTURE(seed, step);
        detail::unwrap(world.edit([&](Edit& edit) {
            for (std::size_t count = 1 + random.below(3); count > 0; --count) change(edit);
        }));
        if (step == 12) detail::unwrap(world.unload({"part0"}));
        if (step >= 12 && step < 15) continue;
        if (step == 15) detail::unwrap(world.load_chunk(chunks[0].chunk, chunks[0].collision));

        // Obstacles first, so that it is labelled as a whole.
        World fresh = load_world(unit_agent(), {}, annotations);
        for (const auto& [id, obstacle] : standing) put_up(fresh, obstacle);
        for (const BakedChunk& baked : chunks) detail::unwrap(fresh.load_chunk(baked.chunk, baked.collision));
        check_same_answers(world, fresh, random, volume);
    }
    for (const auto& [id, obstacle] : standing) take_down(world, id);
    check_same_answers(world, load_world(unit_agent(), chunks, annotations), random, volume);
}

TEST_CASE("a door can be opened and closed without end") {
    World world = two_rooms();
    const ObstacleId door = put_up(world, Obstacle::box(doorway));
    int wrong = 0;
    for (int turn = 0; turn < 2200; ++turn) {
        const bool open = turn % 2 == 0;
        detail::unwrap(world.edit([&](Edit& edit) {
            edit.move_obstacle(door, open ? Obstacle::voxel({2, 14, 14}) : Obstacle::box(doorway));
        }));
        const PathStatus status = detail::unwrap(reachable(world.snapshot(), west_room, {&east_room, 1})).front();
        wrong += (status == PathStatus::found) != open ? 1 : 0;
    }
    CHECK(wrong == 0);
}

TEST_CASE("queries see a group of edits whole or not at all", "[threads]") {
    World world = two_rooms();
    ObstacleId door = put_up(world, Obstacle::box(doorway));
    std::atomic<bool> done = false;
    std::atomic<int> leaks = 0;
    std::thread reader([&] {
        while (!done) leaks += fly(world, west_room, east_room).status != PathStatus::unreachable ? 1 : 0;
    });
    for (int turn = 0; turn < 40; ++turn) {
        door = detail::unwrap(world.edit([&](Edit& edit) {
            edit.unblock(door);
            return edit.block(Obstacle::box(doorway));
        }));
    }
    done = true;
    reader.join();
    CHECK(leaks == 0);
}

}  // namespace
}  // namespace nav::test
