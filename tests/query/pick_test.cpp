#include "nav/edit.h"
#include "nav/spatial.h"
#include "query/finders.h"

namespace nav::test {
namespace {

bool fits_pick(const Triangles& triangles, const PickOptions& options, const Vec3& place) {
    const auto is_hidden = [&](const Vec3& eye) { return is_parted(triangles, eye, place); };
    return std::ranges::all_of(options.hidden_from, is_hidden) && std::ranges::none_of(options.visible_from, is_hidden);
}

/// Returns the length of the shortest path to the centre of a voxel that fits, by trying them all.
double nearest_by_sampling(const Snapshot& world, const Grid& grid, const Triangles& triangles, const Vec3& from,
                           const PickOptions& options) {
    Query query;
    double least = Bounds::infinity;
    for (std::size_t i = 0; i < grid.size(); ++i) {
        const Vec3 centre = grid.centre(grid.cell(i));
        if (grid.blocked(grid.cell(i)) || distance(from, centre) > std::min(least, options.within)) continue;
        if (!fits_pick(triangles, options, centre)) continue;
        const Path path = path_between(query, world, from, centre);
        if (path.status == PathStatus::found && path.length <= options.within) least = std::min(least, path.length);
    }
    return least;
}

TEST_CASE("pick finds a place whenever a dense sampling does, and one about as near") {
    constexpr Bounds room{{0, 0, 0}, {28, 12, 28}};
    Random random(19);
    Query query;
    int found = 0;
    int absent = 0;
    for (int scene = 0; scene < 6; ++scene) {
        Triangles triangles = random_soup(random, room, 10, 12);
        add_wall(triangles, {{14.3, -9, -9}, {14.3, 40, 40}}, {{0, 2, 4}, {0, 7, 9}});
        const Snapshot world = bake_world(unit_agent(), {room}, triangles);
        Grid grid(room, 1);
        grid.block_near(triangles, 0.5);
        for (int i = 0; i < 16; ++i) {
            CAPTURE(scene, i);
            const Vec3 from = random.point_in(room);
            if (grid.blocked(grid.cell_at(from))) continue;
            PickOptions options{.within = random.between(3, 24), .count = 3};
            if (i % 4 != 0) options.hidden_from.push_back(random.point_in(room));
            if (i % 4 != 1) options.visible_from.push_back(random.point_in(room));
            if (i % 4 == 3) options.hidden_from.push_back(random.point_in(room));
            const std::vector<PickedPlace> places = detail::unwrap(pick(query, world, from, options)).places;
            ++(places.empty() ? absent : found);
            CHECK(std::ranges::is_sorted(places, {}, &PickedPlace::length));
            for (const PickedPlace& place : places) {
                CHECK(fits_pick(triangles, options, place.at));
                CHECK(place.length <= options.within);
                CHECK(place.length == path_between(query, world, from, place.at).length);
                CHECK((&place == &places.front() || distance(place.at, places.front().at) >= 3));
            }
            const double sampled = nearest_by_sampling(world, grid, triangles, from, options);
            if (sampled == Bounds::infinity) continue;
            REQUIRE(!places.empty());
            CHECK(places.front().length <= 1.15 * sampled + 1);
            // The limit is hardest to meet when it leaves only the sampling's own place.
            options.within = sampled + 1e-6;
            CHECK(detail::unwrap(pick(query, world, from, options)).status == PathStatus::found);
        }
    }
    CHECK((found > 30 && absent > 5));
}

TEST_CASE("obstacles give cover, and the traveller decides which of it is in reach") {
    constexpr Vec3 threat{4, 5, 5};
    constexpr Vec3 from{10, 5, 5};
    World world = bake_living_world(
        unit_agent(), {{{0, 0, 0}, {80, 10, 10}}}, {},
        {.links = {{.name = "vent", .from = {12, 5, 5}, .to = {75, 5, 5}, .cost = 1, .ability = "crawl"}}});
    Query query;
    PickOptions options{.within = 20, .hidden_from = {threat}};
    const auto picked = [&] { return detail::unwrap(pick(query, world.snapshot(), from, options)); };
    detail::unwrap(world.edit([&](Edit& edit) {
        edit.block(Obstacle::sphere(threat, 1));
        edit.block(Obstacle::sphere({60, 5, 5}, 2));
    }));
    CHECK(picked().status == PathStatus::unreachable);

    options.path.traveller.abilities = {"crawl"};
    REQUIRE(picked().status == PathStatus::found);
    CHECK(picked().places.front().length < 2.01);

    options = {.within = 70, .hidden_from = {threat}};
    REQUIRE(picked().status == PathStatus::found);
    CHECK(picked().places.front().at.x > 60);
    options.path.budget = 2;
    CHECK(picked().status == PathStatus::over_budget);

    options.within = -1;
    CHECK(pick(query, world.snapshot(), from, options).error().code == ErrorCode::invalid_argument);
}

}  // namespace
}  // namespace nav::test
