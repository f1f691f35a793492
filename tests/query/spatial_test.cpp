#include "nav/spatial.h"

#include <map>

#include "base/failure.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {

using detail::unwrap;
using Stop = RayCast::Stop;

TEST_CASE("spatial queries agree with plain references, in any order of loading") {
    Random random(GENERATE(range(0, 3)));
    const Bounds all{{-12, -8, -8}, {12, 8, 8}};
    Triangles scene = random_soup(random, all, 12, 6);
    add_box(scene, {{-3.3, -3.3, -3.3}, {3.3, 3.3, 3.3}});
    auto chunks = bake_parts(unit_agent(), {{all.min, {1.3, 8, 8}}, {{1.3, -8, -8}, all.max}}, scene);
    const Snapshot world = load_world(unit_agent(), chunks).snapshot();
    std::ranges::reverse(chunks);
    const Snapshot reversed = load_world(unit_agent(), chunks).snapshot();
    const Grid grid = read_voxels(world, all);
    const auto labels = grid.flood_fill();
    const auto label = [&](const Vec3& p) { return labels[grid.index_of(grid.cell_at(p))]; };

    const auto points = unwrap(random_points(world, {.count = 60, .seed = 7})).points;
    REQUIRE(points.size() == 60);
    CHECK(points == unwrap(random_points(reversed, {.count = 60, .seed = 7})).points);
    const auto statuses = unwrap(reachable(world, points[0], points, 0));
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3 from = points[i];
        const Vec3 to = random.point_in(all);
        CAPTURE(from, to);
        REQUIRE(label(from) != 0);
        const bool joined = label(from) == label(points[0]);
        CHECK(statuses[i] == (joined ? PathStatus::found : PathStatus::unreachable));
        const Location place = unwrap(locate(world, from));
        CHECK(place.node.contains(from));
        CHECK(place.address.size() == static_cast<std::size_t>(27 - place.layer));
        CHECK(place.region == unwrap(locate(reversed, from)).region);
        CHECK((place.component == unwrap(locate(world, points[0])).component) == joined);

        const RayCast ray = unwrap(raycast(world, from, to));
        CHECK(grid.admits(std::array{from, ray.point}));
        if (ray.hit()) CHECK(grid.blocked(grid.cell_at(ray.point + (to - from) * 1e-8)));
        if (!ray.hit()) CHECK(ray.point == to);
        for (const auto& [sight, radius] : {std::pair{Sight::ray, 0.0}, std::pair{Sight::sphere, 0.5}}) {
            const RayCast cast = unwrap(raycast(world, from, to, sight));
            const Vec3 before = cast.point + (from - cast.point) * 1e-4;
            CHECK(clearance_of(std::array{from, before}, scene, 1) > radius);
            if (cast.hit()) CHECK(clearance_of(std::array{before, cast.point}, scene, 1) < radius + 1e-6);
            if (!cast.hit()) CHECK(cast.point == to);
        }

        const Projection moved = unwrap(project(world, to));
        if (label(to) != 0) CHECK(moved.point == to);
        if (moved.status != PathStatus::found) continue;
        CHECK(label(moved.point) != 0);
        CHECK(clearance_of(std::array{to, moved.point}, scene, 1) > 0);
    }
}

TEST_CASE("projection stays on its side of a floor, however far it must go") {
    Triangles scene;
    add_wall(scene, {{-20, 0.6, -20}, {20, 0.6, 20}});
    add_wall(scene, {{-20, 1.6, -20}, {9, 1.6, 20}});
    const Snapshot world = bake_world(unit_agent(), {{{-16, -8, -8}, {16, 8, 8}}}, scene);
    const Projection moved = unwrap(project(world, {0.5, 0.61, 0.5}));
    REQUIRE(moved.status == PathStatus::found);
    CHECK(moved.point.x > 9);
    CHECK(moved.point.y > 0.6);
    CHECK(unwrap(project(world, {0.5, 0.61, 0.5}, 5)).status == PathStatus::start_blocked);
    CHECK(unwrap(project(world, {99, 0, 0})).status == PathStatus::outside);
}

TEST_CASE("random points stay out of a solid, and their density follows volume") {
    Triangles scene;
    add_box(scene, {{2.5, 2.5, 2.5}, {12.5, 12.5, 12.5}});
    const Bounds all{{0, 0, 0}, {128, 16, 16}};
    const Snapshot world = bake_world(unit_agent(), {all}, scene);
    const Grid grid = read_voxels(world, all);
    const auto labels = grid.flood_fill();
    std::map<int, double> expected;
    double total = 0;
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (labels[i] != labels[grid.index_of({100, 8, 8})]) continue;
        ++expected[grid.cell(i)[0] / 16];
        ++total;
    }
    std::map<int, double> seen;
    int inside = 0;
    for (const Vec3& p : unwrap(random_points(world, {.count = 10'000, .from = Vec3{100, 8, 8}})).points) {
        inside += Bounds{{2, 2, 2}, {13, 13, 13}}.contains(p) ? 1 : 0;
        ++seen[static_cast<int>(p.x / 16)];
    }
    CHECK(inside == 0);
    for (const auto& [slab, voxels] : expected) CHECK(seen[slab] == Approx(10'000 * voxels / total).margin(130));
}

TEST_CASE("random points keep to any radius in a huge box, and find a sliver") {
    const Snapshot world = bake_world(unit_agent(), {{{0, 0, 0}, {1e6, 1e6, 1e6}}}, {});
    const Vec3 centre{5e5, 5e5, 5e5};
    for (const double radius : {0.0, 1e-300, 1e-3, 40.0}) {
        const auto points = unwrap(random_points(world, {.count = 2000, .from = centre, .radius = radius})).points;
        const auto within = [&](double reach) {
            return std::ranges::count_if(points, [&](const Vec3& p) { return distance(p, centre) <= reach; });
        };
        CHECK(within(radius) == 2000);
        if (radius > 1e-6) CHECK(static_cast<double>(within(radius / 2)) == Approx(250).margin(60));
    }
    RandomOptions sliver{.count = 50, .from = Vec3{-10, 50, 50}, .radius = 10.00001, .reachable = false};
    CHECK(unwrap(random_points(world, sliver)).points.size() == 50);
    sliver.radius = 9;
    CHECK(unwrap(random_points(world, sliver)).status == PathStatus::unreachable);
    CHECK_FALSE(random_points(world, {.radius = 1}));
}

TEST_CASE("every ray ends, and says what stopped it") {
    const Vec3 base = Vec3{1, 1, 1} * GENERATE(0.0, 1e6);
    const Sight sight = GENERATE(Sight::octree, Sight::ray, Sight::sphere);
    Triangles scene;
    add_wall(scene, {{10.5, -5, -5}, {10.5, 25, 25}});
    const Snapshot world = bake_world(unit_agent(), {{base, base + Vec3{16, 16, 16}}}, moved(scene, base));
    const auto cast = [&](const Vec3& a, const Vec3& b) { return unwrap(raycast(world, base + a, base + b, sight)); };
    CHECK_FALSE(cast({4, 4, 4}, {4, 4, 4}).hit());
    CHECK_FALSE(cast({0, 0, 0}, {8, 8, 8}).hit());
    CHECK_FALSE(cast({2, 16, 0}, {2, 16, 16}).hit());
    for (const double far : {15.0, 1e9, 1.7e308}) {
        const RayCast wall = cast({2, 4, 4}, {far, 4, 4});
        CHECK(wall.stop == Stop::geometry);
        CHECK(wall.distance == Approx(sight == Sight::ray ? 8.5 : 8));
        const RayCast out = cast({2, 4, 4}, {2, -far, 4});
        CHECK(out.stop == Stop::outside);
        CHECK(out.distance == Approx(4));
    }
    CHECK(cast({-3, 4, 4}, {4, 4, 4}).stop == Stop::outside);
    CHECK(cast({10.5, 4, 4}, {4, 4, 4}).stop == Stop::geometry);
    CHECK(cast({10.5, 4, 4}, {4, 4, 4}).distance == 0);
}

TEST_CASE("no ray leaks between voxels that meet at an edge") {
    const Snapshot world = bake_voxel_world({{0, 0, 0}, {2, 2, 1}}, std::vector<Cell>{{1, 0, 0}, {0, 1, 0}});
    const RayCast ray = unwrap(raycast(world, {0.5, 0.5, 0.5}, {1.5, 1.5, 0.5}));
    CHECK(ray.stop == Stop::geometry);
    CHECK(ray.point == Vec3{1, 1, 0.5});
}

}  // namespace nav::test
