#include <numeric>

#include "base/failure.h"
#include "inspect/verify/verify.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

constexpr int maze_cells = 14;
constexpr double maze_cell = 16;

/// A random spanning tree of cells, with one further opening for every `loop_odds` walls, or none for 0.
Triangles make_maze(Random& random, std::size_t loop_odds) {
    constexpr int count = maze_cells * maze_cells * maze_cells;
    std::vector<int> walls(std::size_t{3} * count);
    std::iota(walls.begin(), walls.end(), 0);
    for (std::size_t i = walls.size(); i > 1; --i) std::swap(walls[i - 1], walls[random.below(i)]);
    std::vector<int> group(count);
    std::iota(group.begin(), group.end(), 0);
    const auto root = [&](int cell) {
        while (group[cell] != cell) cell = group[cell] = group[group[cell]];
        return cell;
    };
    Triangles scene;
    for (const int wall : walls) {
        const int axis = wall % 3;
        const int cell = wall / 3;
        const Cell at{cell % maze_cells, cell / maze_cells % maze_cells, cell / maze_cells / maze_cells};
        if (at[axis] == maze_cells - 1) continue;
        const int other = cell + std::array{1, maze_cells, maze_cells * maze_cells}[axis];
        if (root(cell) != root(other)) {
            group[root(cell)] = root(other);
        } else if (loop_odds == 0 || random.below(loop_odds) != 0) {
            const Vec3 far = Vec3{at[0] + 1.0, at[1] + 1.0, at[2] + 1.0} * maze_cell;
            Vec3 near = far - Vec3{maze_cell, maze_cell, maze_cell};
            near[axis] = far[axis];
            add_wall(scene, {near, far});
        }
    }
    return scene;
}

/// In three sublevels, with borders off the tiles.
Snapshot bake_maze(const Triangles& scene) {
    constexpr double side = maze_cells * maze_cell;
    return bake_world(
        unit_agent(),
        {{{0, 0, 0}, {70, side, side}}, {{70, 0, 0}, {150, side, side}}, {{150, 0, 0}, {side, side, side}}}, scene);
}

std::pair<Vec3, Vec3> far_cells(Random& random) {
    const auto middle = [&](std::size_t first, std::size_t count) {
        return (double(first + random.below(count)) + 0.5) * maze_cell;
    };
    return {{middle(0, 3), middle(0, 14), middle(0, 14)}, {middle(11, 3), middle(0, 14), middle(0, 14)}};
}

}  // namespace

TEST_CASE("the hierarchy finds paths nearly as short as the flat search with far less work") {
    const std::size_t loop_odds = GENERATE(0, 100);
    Random random(21);
    const Snapshot world = bake_maze(make_maze(random, loop_odds));
    Query query;
    double ratios = 0;
    std::uint64_t flat_work = 0;
    std::uint64_t work = 0;
    constexpr int rounds = 20;
    for (int i = 0; i < rounds; ++i) {
        const auto [from, to] = far_cells(random);
        const Path flat = detail::unwrap(query.find_path(world, from, to, {.hierarchy = Hierarchy::never}));
        const Path path = detail::unwrap(query.find_path(world, from, to, {.hierarchy = Hierarchy::always}));
        REQUIRE(path.status == PathStatus::found);
        REQUIRE(!detail::verify_path(world, path.points));
        ratios += path.length / flat.length;
        flat_work += flat.stats.expanded;
        work += path.stats.expanded;
    }
    CHECK(ratios / rounds <= 1.02);
    CHECK(2 * work < flat_work);
}

TEST_CASE("the legs of an abstract path refine in any order to one clear path") {
    Random random(22);
    const Snapshot world = bake_maze(make_maze(random, 100));
    Query query;
    for (int i = 0; i < 5; ++i) {
        const auto [from, to] = far_cells(random);
        const AbstractPath route = detail::unwrap(query.find_abstract_path(world, from, to));
        REQUIRE(route.status == PathStatus::found);
        REQUIRE(route.legs() >= 3);
        CHECK(route.waypoints.front() == from);
        CHECK(route.waypoints.back() == to);
        double length = 0;
        for (std::size_t leg = route.legs(); leg-- > 0;) {
            const Path path = detail::unwrap(query.refine_leg(world, route, leg, {.snap = 0}));
            REQUIRE(path.status == PathStatus::found);
            REQUIRE(path.points.front() == route.waypoints[leg]);
            REQUIRE(path.points.back() == route.waypoints[leg + 1]);
            REQUIRE(!detail::verify_path(world, path.points));
            length += path.length;
        }
        const double direct = path_between(query, world, from, to).length;
        CHECK(length <= 1.05 * direct);
        CHECK(route.estimated_length == Approx(direct).epsilon(0.05));
        CHECK(!query.refine_leg(world, route, route.legs()));
    }
}

TEST_CASE("abstract routes through the sample station take no detour") {
    Triangles scene = read_level(source_dir() / "testdata/sample/hangar.glb");
    const Triangles habitat = read_level(source_dir() / "testdata/sample/habitat.glb");
    scene.insert(scene.end(), habitat.begin(), habitat.end());
    const Bounds volume{{-70, -20, -40}, {30, 40, 40}};
    const Snapshot world = bake_world({.radius = 0.25}, {volume}, scene);
    Random random(25);
    Query query;
    int searched = 0;
    for (int i = 0; i < 200; ++i) {
        const Bounds station{{-56, 0, -14}, {10, 30, 14}};
        const Vec3 from = random.point_in(station);
        const Vec3 to = random.point_in(station);
        const Path whole = detail::unwrap(query.find_path(world, from, to, {.hierarchy = Hierarchy::always}));
        if (whole.status != PathStatus::found || whole.stats.expanded == 0) continue;
        const AbstractPath route = detail::unwrap(query.find_abstract_path(world, from, to));
        double length = 0;
        for (std::size_t leg = 0; leg < route.legs(); ++leg) length += query.refine_leg(world, route, leg)->length;
        REQUIRE(length <= 1.15 * whole.length);
        ++searched;
    }
    CHECK(searched > 50);
}

TEST_CASE("the hierarchy agrees with the flat search among clutter and open space") {
    Random random(GENERATE(23, 24));
    const Bounds clutter{{-40, -40, -40}, {90, 40, 40}};
    Triangles scene = random_soup(random, clutter, 250, 50);
    add_box(scene, {{50, -10, -10}, {80, 10, 10}});
    const Snapshot world =
        bake_world(unit_agent(), {{{-900, -45, -45}, {100, 45, 45}}, {{20, -45, -45}, {90, 700, 45}}}, scene);
    Query query;
    int found = 0;
    for (int i = 0; i < 150; ++i) {
        const Vec3 from = i % 3 == 0 ? Vec3{random.between(-900, 0), 0, 0} : random.point_in(clutter);
        const Vec3 to = i % 5 == 0 ? Vec3{50, random.between(0, 700), 0} : random.point_in(clutter);
        const Path flat = detail::unwrap(query.find_path(world, from, to, {.hierarchy = Hierarchy::never}));
        const Path path = detail::unwrap(query.find_path(world, from, to, {.hierarchy = Hierarchy::always}));
        REQUIRE(path.status == flat.status);
        REQUIRE(detail::unwrap(query.find_abstract_path(world, from, to)).status == flat.status);
        REQUIRE(!detail::verify_path(world, path.points));
        found += path.status == PathStatus::found && path.stats.expanded > 0 ? 1 : 0;
    }
    CHECK(found > 40);
}

}  // namespace nav::test
