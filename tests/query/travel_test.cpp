#include "nav/async.h"
#include "nav/stepped_search.h"
#include "query/travel_reference.h"

namespace nav::test {
namespace {

constexpr Bounds hall{{-40, 0, 0}, {40, 24, 8}};
constexpr Vec3 west{-35.5, 4.5, 4.5};
constexpr Vec3 east{35.5, 4.5, 4.5};

/// Two sublevels, with or without a wall between them.
World hall_with(const Annotations& annotations, bool parted = false) {
    Triangles triangles;
    if (parted) add_wall(triangles, {{0.3, -9, -9}, {0.3, 40, 40}});
    return bake_living_world(unit_agent(), {{hall.min, {3, 24, 8}}, {{3, 0, 0}, hall.max}}, triangles, annotations);
}

template <class Check>
void with_every_finder(const World& world, const Vec3& from, const Vec3& to, const Traveller& traveller,
                       const Check& check) {
    Query query;
    std::vector<PathOptions> finders = every_finder();
    finders.push_back({.sight = Sight::sphere, .smooth = 4});
    finders.push_back({.algorithm = Algorithm::theta, .sight = Sight::ray, .shortcut = true});
    for (std::size_t finder = 0; finder < finders.size(); ++finder) {
        CAPTURE(finder);
        finders[finder].traveller = traveller;
        const Path path = ask_path(query, world.snapshot(), from, to, finders[finder]);
        if (!path.points.empty()) CHECK(!detail::verify_path(world.snapshot(), path));
        check(path, finders[finder].algorithm == Algorithm::portal);
    }
}

void expect_status(const World& world, const Vec3& from, const Vec3& to, const Traveller& traveller,
                   PathStatus status) {
    with_every_finder(world, from, to, traveller, [&](const Path& path, bool) {
        CHECK(path.status == status);
        if (status != PathStatus::found) CHECK(path.stats.expanded == 0);
    });
}

Annotations flooded_middle() {
    return {.modifiers = {{.volume = {{-10, 0, 0}, {10, 24, 8}}, .cost = 2, .medium = "water"}},
            .rules = {{"air", "water", "dive", 3, "swim", true}, {"water", "air", "surface", 1, "", true}}};
}

TEST_CASE("a medium's cost multiplies all travel in it, and can change the route") {
    const World pool = hall_with({.modifiers = {{.volume = {{-30, 0, 0}, {30, 8, 8}}, .cost = 2, .medium = "water"}},
                                  .rules = {{"air", "water", "dive", 1}}});
    with_every_finder(pool, west, east, {.medium_costs = {{"air", 1.5}, {"water", 2}}}, [](const Path& path, bool) {
        CHECK(path.transitions.empty());
        CHECK(std::abs(path.cost - 1.5 * path.length) < 1e-6);
    });
    with_every_finder(pool, west, east, {.medium_costs = {{"air", 5}}}, [](const Path& path, bool) {
        CHECK(path.transitions.size() == 2);
        CHECK(std::abs(path.cost - (11 * 5 + 60 * 2 + 2)) < 1);
    });

    const World linked = hall_with({.links = {{.name = "lift", .from = west, .to = east, .cost = 100}}});
    with_every_finder(linked, west, east, {}, [](const Path& path, bool) { CHECK(path.transitions.empty()); });
    with_every_finder(linked, west, east, {.medium_costs = {{"air", 2}}},
                      [](const Path& path, bool) { CHECK(path.transitions.size() == 1); });
    CHECK(!Query().find_path(linked.snapshot(), west, east, {.traveller = {.medium_costs = {{"air", 0.5}}}}));
}

TEST_CASE("A path goes round a high-cost or excluded area, and through one that is cheaper than that") {
    const Bounds block{{-5, 0, 0}, {5, 16, 8}};
    const double round = 10 + 2 * std::hypot(30.5, 11.5);
    const auto goes_round = [&](const Path& path, bool portal) {
        CHECK(path.cost >= round);
        CHECK(path.cost < round * (portal ? 1.02 : 1.3));
        CHECK(path.cost - path.length < 1);
    };
    with_every_finder(hall_with({.modifiers = {{block, 20}}}), west, east, {}, goes_round);
    with_every_finder(hall_with({.modifiers = {{block, 1, "lava"}}}), west, east, {.exclude_areas = {"lava"}},
                      goes_round);
    with_every_finder(hall_with({.modifiers = {{block, 1.1}}}), west, east, {},
                      [](const Path& path, bool) { CHECK(std::abs(path.cost - 72) < 1e-6); });
}

TEST_CASE("A path leaves the straight line for a cheap lane, or to get out of a high-cost box") {
    // By Snell's law, crossing to a lane that is `away` off adds away * sqrt(high^2 - low^2) at each end.
    with_every_finder(hall_with({.modifiers = {{{{-40, 14, 0}, hall.max}, 0.2}}}), west, east, {},
                      [](const Path& path, bool portal) {
                          CHECK(path.cost < (0.2 * 71 + 2 * 9.5 * std::sqrt(0.96)) * (portal ? 1.03 : 1.5));
                      });
    with_every_finder(hall_with({.modifiers = {{{hall.min, {40, 6, 8}}, 10}}}), west, {-5.5, 4.5, 4.5}, {},
                      [](const Path& path, bool) { CHECK(path.cost < (30 + 2 * 1.5 * std::sqrt(99.0)) * 1.03); });
}

TEST_CASE("Areas and links that are no concern of a query leave its path and its work as they are") {
    Triangles wall;
    add_wall(wall, {{-20.3, -9, -9}, {-20.3, 40, 40}}, {{0, 14, 1}, {0, 22, 7}});
    const Annotations far_off{.modifiers = {{{{20, 0, 0}, {30, 24, 8}}, 4}, {{{34, 0, 0}, hall.max}, 0.5}},
                              .links = {{"beam", {25, 4, 4}, {38, 20, 4}, "beam", 0}}};
    Query query;
    const auto path_in = [&](const Annotations& annotations) {
        return ask_path(query, bake_living_world(unit_agent(), {hall}, wall, annotations).snapshot(), west,
                        {-10.5, 4.5, 4.5}, {});
    };
    const Path plain = path_in({});
    const Path annotated = path_in(far_off);
    CHECK(plain.stats.expanded > 0);
    CHECK(annotated.points == plain.points);
    CHECK(annotated.stats.expanded == plain.stats.expanded);
}

TEST_CASE("A straight line deep in a high-cost area needs no search") {
    Query query;
    const World world = hall_with({.modifiers = {{{hall.min, {40, 22, 8}}, 3}}});
    const Path path = ask_path(query, world.snapshot(), west, {-5.5, 4.5, 4.5}, {});
    CHECK(std::abs(path.cost - 90) < 1e-6);
    CHECK(path.stats.expanded == 0);
}

TEST_CASE("Changing medium takes a rule that the traveller may use") {
    const World world = hall_with(flooded_middle());
    expect_status(world, west, east, {}, PathStatus::unreachable);
    expect_status(world, west, east, {.mediums = {"air"}, .abilities = {"swim"}}, PathStatus::unreachable);
    expect_status(world, {0, 4, 4}, east, {}, PathStatus::found);
    expect_status(world, west, {0, 4, 4}, {.medium = "water"}, PathStatus::start_blocked);
    with_every_finder(world, west, east, {.abilities = {"swim"}}, [](const Path& path, bool portal) {
        REQUIRE(path.transitions.size() == 2);
        const PathTransition& dive = path.transitions.front();
        CHECK((dive.action == "dive" && dive.from_medium == "air" && dive.to_medium == "water" && dive.link.empty()));
        CHECK((dive.from.x < -10 && dive.to.x > -10 && path.points[dive.point] == dive.from));
        CHECK(path.transitions.back().action == "surface");
        if (portal) CHECK(std::abs(path.cost - (51 + 40 + 4)) < 0.1);
    });
    with_every_finder(world, {-10.5, 4, 4}, {0, 4, 4}, {.medium = "water"}, [](const Path& path, bool) {
        CHECK((path.status == PathStatus::found && path.transitions.empty() && path.points.front().x > -10));
    });
}

TEST_CASE("Links join sublevels, one way, while they are switched on") {
    World world = hall_with({.links = {{"hatch", {-4, 4.5, 4.5}, {6, 4.5, 4.5}, "open", 2, "", true}}}, true);
    Path found;
    with_every_finder(world, west, east, {}, [&](const Path& path, bool portal) {
        REQUIRE(path.transitions.size() == 1);
        CHECK(path.points[path.transitions[0].point + 1] == Vec3{6, 4.5, 4.5});
        CHECK(path.cost == path.length + 2);
        if (portal) found = path;
    });
    CHECK(found.length == 61);
    CHECK(distance(found.position_at(32.5), {7, 4.5, 4.5}) < 1e-9);
    expect_status(world, east, west, {}, PathStatus::unreachable);
    REQUIRE(world.edit([](Edit& edit) { edit.set_link("hatch", false); }));
    expect_status(world, west, east, {}, PathStatus::unreachable);
    CHECK(found.stale(world.snapshot()));
    CHECK(!found.stale(world.snapshot(), 2));
}

TEST_CASE("Free links in a row beat the straight line, though the first lies behind the start") {
    const Vec3 behind{-38, 4.5, 4.5};
    const World world = hall_with({.links = {{"a", behind, {-20, 20, 2}, "warp", 0},
                                             {"b", {-20, 20, 2}, {-30, 20, 2}, "warp", 0},
                                             {"c", east, {-30, 20, 3}, "warp", 0},
                                             {"dear", west, east, "warp", 9}}});
    with_every_finder(world, west, east, {}, [](const Path& path, bool portal) {
        CHECK(path.transitions.size() == 3);
        CHECK(path.points.back() == east);
        if (portal) CHECK(std::abs(path.cost - 3.5) < 1e-9);
    });
    with_every_finder(world, {0, 4, 4}, {9, 4, 4}, {},
                      [](const Path& path, bool) { CHECK((path.points.size() == 2 && path.stats.expanded == 0)); });
}

TEST_CASE("Stepped, abstract and asynchronous paths keep their transitions") {
    Annotations annotations = flooded_middle();
    annotations.links.push_back({"pipe", {-3, 4.5, 4.5}, {5, 4.5, 4.5}, "swim through", 1});
    const Snapshot world = hall_with(annotations, true).snapshot();
    Query query;
    for (PathOptions options : every_finder()) {
        options.traveller = {.medium = "air", .mediums = {"water"}, .abilities = {"swim"}};
        const Path whole = ask_path(query, world, west, east, options);
        REQUIRE(whole.transitions.size() == 3);

        SteppedSearch stepped;
        REQUIRE(stepped.begin(world, west, east, options));
        while (!stepped.done()) {
            CHECK(!detail::verify_path(world, detail::unwrap(stepped.path())));
            REQUIRE(stepped.advance(5, Step::neighbour));
        }
        CHECK(detail::unwrap(stepped.path()).points == whole.points);

        const AbstractPath route = detail::unwrap(query.find_abstract_path(world, west, east, options));
        double cost = 0;
        for (std::size_t leg = 0; leg < route.legs(); ++leg) {
            const Path part = detail::unwrap(query.refine_leg(world, route, leg, options));
            CHECK(part.status == PathStatus::found);
            cost += part.cost;
        }
        PathService service(Executor{});
        const Path refined = detail::unwrap(service.refine(world, route, options).path.get());
        REQUIRE(refined.transitions.size() == 3);
        for (const PathTransition& step : refined.transitions) CHECK(refined.points[step.point] == step.from);
        CHECK(std::abs(refined.cost - cost) < 1e-9);
        CHECK(cost < whole.cost * 1.05);
    }
}

TEST_CASE("Random points are where the traveller can go") {
    const Snapshot world = hall_with(flooded_middle()).snapshot();
    const auto extent = [&](const Vec3& from, const Traveller& traveller) {
        Bounds box;
        const RandomPoints drawn =
            detail::unwrap(random_points(world, {.count = 200, .from = from, .traveller = traveller}));
        for (const Vec3& point : drawn.points) box.add(point);
        return box;
    };
    CHECK(extent(west, {}).max.x < -10);
    CHECK(extent(west, {.abilities = {"swim"}}).max.x > 10);
    CHECK(extent({0, 4, 4}, {.mediums = {"water"}}).min.x > -10);
}

TEST_CASE("A path is stale when a change cuts it, and never through rounding") {
    constexpr double unit = 0.1;
    const Slalom scene(unit);
    const Bounds volume{Vec3{-41, -13, -19} * unit, Vec3{41, 13, 19} * unit};
    World world = bake_living_world({.radius = 0.5 * unit, .voxel_size = unit}, {volume}, scene.triangles);
    const Snapshot before = world.snapshot();
    REQUIRE(world.edit([&](Edit& edit) { edit.block(Obstacle::voxel(Slalom::sealed * unit)); }));
    const Snapshot after = world.snapshot();
    Query query;
    Random random(5);
    int found = 0;
    for (int i = 0; i < 60; ++i) {
        // Corners of voxels, many of them on the faces of blocked ones.
        const auto corner = [&](double x) {
            return Vec3{x, std::round(random.between(-13, 13)), std::round(random.between(-19, 19))} * unit;
        };
        const PathOptions options{.algorithm = i % 10 == 0 ? Algorithm::lazy_theta : Algorithm::portal,
                                  .sight = i % 3 == 0 ? Sight::sphere : Sight::octree};
        const Path path = ask_path(query, before, corner(-21), corner(i % 2 == 0 ? 3 : -19), options);
        CHECK(!path.stale(before));
        CHECK(path.stale(after) == (path.status != PathStatus::found));
        found += path.status == PathStatus::found ? 1 : 0;
    }
    CHECK(found > 50);

    const Path path = ask_path(query, after, scene.from, scene.to, {});
    REQUIRE(world.edit([&](Edit& edit) { edit.block(Obstacle::sphere(path.position_at(5 * unit), unit)); }));
    CHECK(path.stale(world.snapshot()));
    CHECK(!path.stale(world.snapshot(), 1));
}

}  // namespace
}  // namespace nav::test
