// What a query costs must follow the question, and not what else the world holds. Work is counted, never timed.

#include "base/failure.h"
#include "nav/flow_field.h"
#include "nav/inspect.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

const Bounds hill_country{{0, 0, 0}, {640, 64, 192}};

/// Egg-box hills, which are oblique nearly everywhere.
Triangles hills() {
    const auto ground = [](int x, int z) { return Vec3{16.0 * x, 6.0 + (x * 7 + z * 5) % 11, 16.0 * z}; };
    Triangles scene;
    for (int x = 0; x < 40; ++x) {
        for (int z = 0; z < 12; ++z) {
            scene.push_back({ground(x, z), ground(x, z + 1), ground(x + 1, z + 1)});
            scene.push_back({ground(x, z), ground(x + 1, z + 1), ground(x + 1, z)});
        }
    }
    add_wall(scene, {{300.5, 0, 0}, {300.5, 64, 150}});
    return scene;
}

Snapshot hills_with(const Annotations& annotations) {
    static const std::vector<BakedChunk> chunks = bake_parts(unit_agent(), {hill_country}, hills());
    return load_world(unit_agent(), chunks, annotations).snapshot();
}

constexpr Vec3 valley{10, 20, 20};
constexpr Vec3 far_hill{580, 20, 60};

Path across(const Snapshot& world, const PathOptions& options = {}) {
    return unwrap(Query().find_path(world, valley, far_hill, options));
}

}  // namespace

TEST_CASE("a long path makes little that the world did not hold, and is the same once all has been made") {
    const Snapshot world = hills_with({});
    const auto resident = [&] { return static_cast<double>(report_memory(world).total.resident_bytes); };
    const double opened = resident();
    const Path first = across(world);
    check_clear_path(first, valley, far_hill, world, hills());
    CHECK(resident() < 1.25 * opened);

    Query query;
    for (double x = 1; x < hill_country.max.x; x += 32) {
        for (double z = 1; z < hill_country.max.z; z += 32) {
            unwrap(query.find_path(world, {x, 20, z}, {x + 20, 20, z}, {.straight_line = false}));
        }
    }
    REQUIRE(resident() > 2 * opened);
    const Path again = across(world);
    CHECK(again.points == first.points);
    CHECK(again.stats.expanded == first.stats.expanded);
}

TEST_CASE("a short route among clutter is as short within a cost zone, or by the hierarchy, as it is otherwise") {
    const Bounds volume{{0, 0, 0}, {40, 40, 40}};
    Random random(4);
    const std::vector<BakedChunk> chunks = bake_parts(unit_agent(), {volume}, random_soup(random, volume, 700, 6));
    const Snapshot plain = load_world(unit_agent(), chunks).snapshot();
    const Snapshot costly = load_world(unit_agent(), chunks, {.modifiers = {{volume, 2}}}).snapshot();
    Query query;
    std::array<double, 3> lengths{};
    for (int i = 0; i < 1500; ++i) {
        const Vec3 from = random.point_in(volume);
        const Vec3 to = from + random.direction() * 4;
        const Path path = path_between(query, plain, from, to);
        if (path.points.size() < 3) continue;
        lengths[0] += path.length;
        lengths[1] += path_between(query, costly, from, to).length;
        lengths[2] += unwrap(query.find_path(plain, from, to, {.hierarchy = Hierarchy::always})).length;
    }
    REQUIRE(lengths[0] > 300);
    CHECK(lengths[1] < 1.02 * lengths[0]);
    CHECK(lengths[2] < 1.02 * lengths[0]);
}

TEST_CASE("long paths do not depend on the order in which obstacles were put up") {
    const std::vector<BakedChunk> chunks = bake_parts(unit_agent(), {hill_country}, hills());
    Random random(5);
    std::vector<Obstacle> obstacles;
    for (int i = 0; i < 60; ++i) {
        const Vec3 centre = random.point_in({{10, 16, 10}, {290, 30, 60}});
        obstacles.push_back(Obstacle::box(Bounds{centre, centre}.grown(random.between(1, 4))));
    }
    const auto paths_among_them = [&] {
        World world = load_world(unit_agent(), chunks);
        unwrap(world.edit([&](Edit& edit) {
            for (const Obstacle& obstacle : obstacles) edit.block(obstacle);
        }));
        std::vector<std::pair<std::vector<Vec3>, std::uint64_t>> answers;
        for (int z = 10; z < 60; z += 5) {
            const Path path = unwrap(Query().find_path(world.snapshot(), {2, 20, 1.0 * z}, {298, 22, 70.0 - z}));
            answers.emplace_back(path.points, path.stats.visited);
        }
        return answers;
    };
    const auto first = paths_among_them();
    std::ranges::reverse(obstacles);
    CHECK((paths_among_them() == first));
}

TEST_CASE("a modifier or a link far from a route changes neither it nor its search") {
    const Snapshot plain = hills_with({});
    const Snapshot annotated = hills_with(
        {.modifiers = {{{{0, 60, 188}, {4, 64, 192}}, 2}}, .links = {{"hop", {630, 60, 180}, {634, 60, 188}, "hop"}}});
    for (const Hierarchy hierarchy : {Hierarchy::automatic, Hierarchy::always}) {
        const Path expected = across(plain, {.hierarchy = hierarchy});
        const Path path = across(annotated, {.hierarchy = hierarchy});
        CHECK(path.length == Approx(expected.length).epsilon(1e-3));
        CHECK(static_cast<double>(path.stats.expanded) <= 1.1 * static_cast<double>(expected.stats.expanded));
    }
}

TEST_CASE("a goal within overlapping cost zones takes about the work of one within a single zone") {
    const Modifier outer{{{540, 0, 20}, {620, 50, 100}}, 4};
    const Modifier inner{{{550, 0, 30}, {630, 45, 110}}, 4};
    const Path single = across(hills_with({.modifiers = {outer}}), {.hierarchy = Hierarchy::never});
    const Path both = across(hills_with({.modifiers = {outer, inner}}), {.hierarchy = Hierarchy::never});
    REQUIRE(both.status == PathStatus::found);
    CHECK(both.cost > single.cost);
    CHECK(both.stats.expanded < 3 * single.stats.expanded);
}

TEST_CASE("the best chain of teleporters is found among more than the heuristic lists") {
    Annotations annotations;
    Random random(3);
    const Bounds sky{{0, 40, 0}, {640, 63, 192}};
    for (int i = 0; i < 3000; ++i) {
        annotations.links.push_back(
            {"decoy" + std::to_string(i), random.point_in(sky), random.point_in(sky), "jump", 1});
    }
    const Vec3 stop{320, 30, 100};
    annotations.links.push_back({"first", valley + Vec3{1, 0, 0}, stop, "jump", 20});
    annotations.links.push_back({"second", stop + Vec3{1, 0, 0}, far_hill + Vec3{1, 0, 0}, "jump", 20});
    const Snapshot world = hills_with(annotations);
    CHECK(across(world, {.heuristic_scale = 1}).cost == Approx(43));
    const Path cut_short = across(world, {.budget = 1});
    CHECK(cut_short.status == PathStatus::over_budget);
    CHECK(cut_short.stats.expanded == 1);
    // A budget that pays for all the passes over the links changes nothing.
    CHECK(across(world, {.heuristic_scale = 1, .budget = 100'000}).stats.expanded ==
          across(world, {.heuristic_scale = 1}).stats.expanded);
}

TEST_CASE("a flow field for one far start grows only along its route, and leads there") {
    const Snapshot world = hills_with({});
    FlowField whole = unwrap(FlowField::create(world, far_hill));
    FlowField narrow = unwrap(FlowField::create(world, far_hill, {.only_from = {valley}}));
    CHECK(1.5 * static_cast<double>(narrow.grow()) < static_cast<double>(whole.grow(0, {&valley, 1})));
    CHECK(narrow.sample({10, 30, 185}).status == PathStatus::over_budget);
    CHECK(narrow.sample(valley).cost == Approx(whole.sample(valley).cost).epsilon(0.02));

    Path flown;
    flown.points = {valley};
    while (flown.points.back() != far_hill && flown.points.size() < 1000) {
        const FlowSample sample = narrow.sample(flown.points.back());
        REQUIRE(sample.status == PathStatus::found);
        flown.points.push_back(sample.waypoint);
    }
    CHECK(flown.points.back() == far_hill);
    CHECK_FALSE(unwrap(verify(world, flown)).has_value());
}

TEST_CASE("sublevels that meet within tiles take about the memory of those that meet between them") {
    const auto cut_every = [](double step) {
        std::vector<Bounds> volumes;
        for (double x = 0; x < hill_country.max.x; x += step) {
            for (double z = 0; z < hill_country.max.z; z += step) {
                volumes.push_back(
                    {{x, 0, z}, {std::min(x + step, hill_country.max.x), 64, std::min(z + step, hill_country.max.z)}});
            }
        }
        return bake_world(unit_agent(), volumes, hills());
    };
    const Snapshot on_grid = cut_every(128);
    const Snapshot off_grid = cut_every(100);
    const auto resident = [](const Snapshot& world) {
        return static_cast<double>(report_memory(world).total.resident_bytes);
    };
    CHECK(resident(off_grid) < 1.35 * resident(on_grid));
    for (const Algorithm algorithm : {Algorithm::portal, Algorithm::lazy_theta}) {
        const Path path = across(off_grid, {.algorithm = algorithm});
        check_clear_path(path, valley, far_hill, off_grid, hills());
        CHECK(path.length == Approx(across(on_grid).length).epsilon(0.02));
    }
}

}  // namespace nav::test
