// What works for fliers must work for walkers.
#include "nav/agents.h"
#include "nav/bake_world.h"
#include "nav/entities.h"
#include "nav/explain.h"
#include "nav/flow_field.h"
#include "nav/follower.h"
#include "nav/spatial.h"
#include "support/files.h"
#include "support/levels.h"
#include "walking/course.h"

namespace nav::test {
namespace {

using Actions = std::vector<std::string>;

/// Ground that rises and falls along x, 20 long and 8 wide.
Triangles rolling_ground() {
    return strip_through({{-10, 0, 0}, {-6, 0, 0}, {-2, 2, 0}, {0, 2, 0}, {3, -0.5, 0}, {6, 0, 0}, {10, 0, 0}}, 8);
}

Triangles yard_with_door() {
    Triangles scene = strip_through({{-10, 0, 0}, {10, 0, 0}}, 10);
    add_wall(scene, {{0, 0, -5}, {0, 3, 5}}, {{0, -1, -1}, {0, 2.2, 1}});
    return scene;
}

TEST_CASE("A path over open ground is straight in plan, follows the height, and has its ends on the ground") {
    WalkedCourse course(rolling_ground(), 0);
    const Path path = course.path({-9, 0.3, -3}, {9, -0.3, 3});
    CHECK(distance(path.points.front(), {-9, 0, -3}) < 0.002);
    CHECK(distance(path.points.back(), {9, 0, 3}) < 0.002);
    CHECK(path.points.size() < 12);
    for (const Vec3& point : path.points) CHECK(std::abs(point.z - point.x / 3) < 1e-6);
    CHECK(std::ranges::max(path.points, {}, &Vec3::y).y > 1.9);
    CHECK(course.path({-9, 0, 0}, {-7, 0, 1}).points == std::vector<Vec3>{{-9, 0, 0}, {-7, 0, 1}});
    // An end may be given at the body's middle, or beside a wall.
    CHECK(std::abs(course.path({-9, 0.9, 0}, {9, 0, 0}).points.front().y) < 0.002);
}

TEST_CASE("Storeys stay apart, and a ladder joins them") {
    Triangles scene = strip_through({{-4, 0, 0}, {4, 0, 0}});
    add_strip(scene, std::vector<Vec3>{{-4, 2, 0}, {4, 2, 0}}, 2.5);
    WalkedCourse house(scene, 0);
    CHECK(house.joins({-3, 2, 0}, {3, 2, 0}));
    CHECK_FALSE(house.joins({-3, 0, 0}, {-3, 2, 0}));
    unwrap(house.world.edit([](Edit& edit) { edit.add_link({"ladder", {3, 0, 0}, {3, 2, 0}, "climb"}); }));
    const Path path = house.path({-3, 0, 0}, {-3, 2, 0});
    CHECK(actions_of(path) == Actions{"climb"});
    CHECK(path.transitions.front().to_medium == "ground");
}

TEST_CASE("Projection, rays, random points and entities keep to the ground") {
    WalkedCourse course(rolling_ground(), 0);
    const EntityId crate = unwrap(course.world.edit([](Edit& edit) {
        edit.block(Obstacle::box({{7, 0, -5}, {7.2, 3, 0}}));
        return edit.add_entity({.at = {-1, 2.3, 2}});
    }));
    const Snapshot world = course.world.snapshot();
    CHECK(std::abs(unwrap(project(world, {-1, 2.9, 0}, 2)).point.y - 2) < 0.002);
    CHECK(unwrap(locate(world, {-1, 2, 0})).medium == "ground");
    const RayCast over = unwrap(raycast(world, {-9, 0, 2}, {-1, 0, 2}));
    CHECK_FALSE(over.hit());
    CHECK(distance(over.point, {-1, 2, 2}) < 0.002);
    const RayCast stopped = unwrap(raycast(world, {-9, 0, -2}, {9, 0, -2}));
    CHECK(stopped.hit());
    CHECK(distance(stopped.point, {6.55, 0, -2}) < 0.1);
    AgentProfile exact = guard_agent();
    exact.walk->step = 0.01;
    exact.radius = 0.001;
    for (const Vec3& point : unwrap(random_points(world, {.count = 50})).points)
        CHECK(walking_fault(std::vector{point, point}, exact, course.triangles).find("no ground") == std::string::npos);
    const Nearest nearest = unwrap(EntityQuery().nearest(world, {-9, 0, 0}, {.with_paths = true}));
    CHECK(nearest.entities.at(0).entity->id == crate);
    CHECK(distance(nearest.entities[0].approach, {-1, 2, 2}) < 0.002);
    CHECK(walking_fault(nearest.entities[0].path, course.agent, course.triangles).empty());
}

TEST_CASE("An obstacle of any shape stops a walker, unless it is lower than a step or higher than its head") {
    WalkedCourse course(yard_with_door(), 0);
    const auto passes = [&](const Obstacle& obstacle) {
        const ObstacleId id = unwrap(course.world.edit([&](Edit& edit) { return edit.block(obstacle); }));
        const bool joins = course.joins({-5, 0, 0}, {5, 0, 0});
        unwrap(course.world.edit([&](Edit& edit) { edit.unblock(id); }));
        return joins;
    };
    for (const auto& [low, high, is_open] :
         {std::tuple(0.0, 0.2, true), {0, 0.45, false}, {1.4, 1.5, false}, {1.9, 2.1, true}}) {
        CAPTURE(low, high);
        const Bounds bar{{-0.1, low, -2}, {0.1, high, 2}};
        Triangles faces;
        add_box(faces, bar);
        const double middle = (low + high) / 2;
        CHECK(passes(Obstacle::box(bar)) == is_open);
        CHECK(passes(Obstacle::turned_box(bar, Rotation::degrees({0, 10, 0}))) == is_open);
        CHECK(passes(Obstacle::capsule({0, middle, -2}, {0, middle, 2}, middle - low)) == is_open);
        CHECK(passes(Obstacle::surface(ObstacleMesh(faces))) == is_open);
    }
}

TEST_CASE("A modifier that lies on the floor holds all who walk there, however flat it is") {
    for (const double height : {0.01, 2.0}) {
        const Modifier lava{.volume = {{-1, 0, -5}, {1, height, 2}}, .area = "lava"};
        WalkedCourse course(strip_through({{-6, 0, 0}, {6, 0, 0}}, 10), 0, guard_agent(), {.modifiers = {lava}});
        CHECK(course.path({-5, 0, -3}, {5, 0, -3}).length == 10);
        const Path around = course.path({-5, 0, -3}, {5, 0, -3}, {.traveller = {.exclude_areas = {"lava"}}});
        CHECK(std::abs(around.length - 14.8) < 0.2);
    }
}

TEST_CASE("A walker takes cover behind a wall that hides all of it, and fires over a low one") {
    Triangles scene = strip_through({{-10, 0, 0}, {10, 0, 0}}, 16);
    add_wall(scene, {{0, 0, -8}, {0, 1, 3}});
    add_wall(scene, {{0, 0, 3}, {0, 3, 6}});
    WalkedCourse course(scene, 0);
    const Vec3 enemy{-8, 1.5, 0};
    const auto first_place = [&](const Vec3& from, const PickOptions& options) {
        return unwrap(pick(course.query, course.world.snapshot(), from, options)).places.at(0);
    };
    const PickedPlace cover = first_place({1, 0, 0}, {.within = 10, .hidden_from = {enemy}});
    CHECK(std::abs(cover.at.y) < 0.002);
    CHECK(cover.at.z / (cover.at.x + 8) >= 3.0 / 8);
    CHECK(cover.length < 3.4);
    const PickedPlace post = first_place({1, 0, 4.2}, {.within = 10, .visible_from = {enemy}});
    CHECK(post.at.z / (post.at.x + 8) <= 3.0 / 8);
    CHECK(post.length < 1);
}

TEST_CASE("A walker's cover may be beyond a drop, and is never in an area that it keeps out of") {
    Triangles scene = strip_through({{-10, 3, 0}, {0, 3, 0}, {0, 0, 0}, {10, 0, 0}}, 6);
    AgentProfile agent = guard_agent();
    agent.walk->drop = 3.5;
    WalkedCourse course(scene, 0, agent, {.modifiers = {{.volume = {{-1, -1, -4}, {10, 1, 1}}, .area = "fire"}}});
    PickOptions options{.within = 9, .hidden_from = {{-8, 4.5, 0}}};
    const auto picked = [&] { return unwrap(pick(course.query, course.world.snapshot(), {-2, 3, -2}, options)); };
    CHECK(distance(picked().places.at(0).at, {0.5, 0, -2}) < 1.5);
    options.path.traveller.exclude_areas = {"fire"};
    CHECK(picked().places.at(0).at.z >= 1);
    options.within = 1.5;
    CHECK(picked().status == PathStatus::unreachable);
}

TEST_CASE("A walker's cover is found beyond a link, though the path to nearer cover goes the long way round") {
    Triangles scene = strip_through({{-4, 0, 0}, {14, 0, 0}}, 6);
    add_wall(scene, {{-5, 0, 0}, {10, 2.5, 0}});
    for (const double x : {0, 7}) add_wall(scene, {{x, 3, 1}, {x + 2, 3, 3}});
    const Link tunnel{.name = "tunnel", .from = {0, 0, -1.5}, .to = {5, 0, 2}, .cost = 14};
    WalkedCourse course(scene, 0, guard_agent(), {.links = {tunnel}});
    REQUIRE(course.path({0, 0, -2}, {7.1, 0, 2}).length > 14);
    const PickOptions options{.within = 5, .hidden_from = {{4.5, 100, 0}}};
    const PickedPlaces picked = unwrap(pick(course.query, course.world.snapshot(), {0, 0, -2}, options));
    CHECK(distance(picked.places.at(0).at, {2, 0, 2}) < 0.5);
}

TEST_CASE("An obstacle in a jump's arc closes it") {
    Triangles scene = strip_through({{-4, 0, 0}, {-1, 0, 0}});
    add_strip(scene, std::vector<Vec3>{{1, 0, 0}, {4, 0, 0}}, 2.5);
    AgentProfile jumper = guard_agent();
    jumper.walk->jump = 2.5;
    WalkedCourse course(scene, 0, jumper);
    const Path path = course.path({-3, 0, 0}, {3, 0, 0});
    REQUIRE(path.status == PathStatus::found);
    unwrap(course.world.edit([](Edit& edit) { edit.block(Obstacle::box({{-3.9, 0, -1.2}, {-3.8, 1, -1.1}})); }));
    CHECK_FALSE(path.stale(course.world.snapshot()));
    unwrap(course.world.edit([](Edit& edit) { edit.block(Obstacle::box({{0, 1.5, -3}, {0.1, 2, 3}})); }));
    CHECK(path.stale(course.world.snapshot()));
    CHECK_FALSE(course.joins({-3, 0, 0}, {3, 0, 0}));
}

TEST_CASE("One query walks, takes off, lands and dives") {
    const auto seed = GENERATE(0U, 1U, 2U);
    Triangles scene = strip_through({{-14, 0, 0}, {-2, 0, 0}}, 4);
    add_strip(scene, std::vector<Vec3>{{2, 1, 0}, {8, 1, 0}, {10, 2, 0}, {14, 2, 0}}, 4);
    AgentProfile bird = guard_agent();
    bird.walk->flies = true;
    WalkedCourse course(scene, seed, bird);
    CHECK(course.path({-13, 0, 0}, {-4, 0, 1}).transitions.empty());
    const Path across = course.path({-13, 0, 0}, {13, 2, 0});
    REQUIRE(actions_of(across) == Actions{"take_off", "land"});
    CHECK(distance(across.transitions[0].from, across.transitions[1].to) < 6.5);
    CHECK(course.path({-13, 0, 0}, {13, 2, 0}, {.traveller = {.mediums = {"ground"}}}).status ==
          PathStatus::unreachable);

    AgentProfile otter = guard_agent();
    otter.walk->swims = true;
    const Annotations lake{.modifiers = {{.volume = {{-2.5, -1, -3}, {2.5, 1.5, 3}}, .medium = "water"}},
                           .rules = {{.from = "air", .to = "water", .action = "swim"}}};
    CHECK_FALSE(WalkedCourse(scene, 0, otter).joins({-13, 0, 0}, {13, 2, 0}));
    CHECK(actions_of(WalkedCourse(scene, 0, otter, lake).path({-13, 0, 0}, {13, 2, 0})) == Actions{"swim", "swim"});
}

TEST_CASE("In the air, a walker's feet stay out of the geometry") {
    const auto seed = GENERATE(0U, 1U, 2U);
    AgentProfile bird = guard_agent();
    bird.walk->flies = true;
    const auto passes_under = [&](double lintel) {
        Triangles scene = strip_through({{-6, 0, 0}, {6, 0, 0}}, 12);
        add_box(scene, {{-0.5, lintel, -6}, {0.5, 7, 6}});
        WalkedCourse course(scene, seed, bird);
        const Path path = course.path({-3, 0, 0}, {3, 0, 0});
        return path.status == PathStatus::found && path.length < 10;
    };
    CHECK(passes_under(bird.walk->height + 0.3));
    CHECK_FALSE(passes_under(bird.walk->height - 0.1));
}

TEST_CASE("A swimmer dives from the side of a full pool") {
    Triangles scene =
        strip_through({{-6, 0, 0}, {-2.04, 0, 0}, {-2.04, -3, 0}, {2.04, -3, 0}, {2.04, 0, 0}, {6, 0, 0}});
    AgentProfile otter = guard_agent();
    otter.walk->swims = true;
    const Annotations pool{.modifiers = {{.volume = {{-2.04, -3, -3}, {2.04, 0, 3}}, .medium = "water"}},
                           .rules = {{.from = "air", .to = "water", .action = "dive"}}};
    WalkedCourse course(scene, 0, otter, pool);
    CHECK(actions_of(course.path({-5, 0, 0}, {0, -1.5, 0})) == Actions{"dive"});
    CHECK(actions_of(course.path({0, -1.5, 0}, {5, 0, 0})) == Actions{"dive"});
}

TEST_CASE("A path up a steep ramp never turns down, or goes straight up") {
    for (const double rise : {2.8, 3.3, 3.6, 3.93}) {
        WalkedCourse course(strip_through({{-6, 0, 0}, {-2, 0, 0}, {2, rise, 0}, {6, rise, 0}}), 0);
        const std::vector<Vec3> points = course.path({-5, 0, 0}, {5, rise, 0}).points;
        CAPTURE(rise);
        REQUIRE(points.size() >= 4);
        for (std::size_t i = 1; i < points.size(); ++i) {
            const Vec3 move = points[i] - points[i - 1];
            CHECK(move.y > -0.01);
            CHECK(move.y < 2 * move.x);
        }
    }
}

TEST_CASE("Solid walkers take turns on a stair that fits only one") {
    const auto seed = GENERATE(0U, 1U, 2U, 3U, 4U, 5U);
    CAPTURE(seed);
    std::vector<Vec3> profile;
    for (int stair = 0; stair < 10; ++stair) {
        profile.push_back({0.28 * stair, 0.18 * stair, 0});
        profile.push_back({0.28 * stair, 0.18 * (stair + 1), 0});
    }
    profile.push_back({2.8, 1.8, 0});
    Triangles scene = strip_through(profile, 1.3);
    add_strip(scene, std::vector<Vec3>{{-5, 0, 0}, {0, 0, 0}}, 6);
    add_strip(scene, std::vector<Vec3>{{2.8, 1.8, 0}, {8, 1.8, 0}}, 6);
    add_box(scene, {{0, 0, -3}, {2.8, 4, -0.62}});
    add_box(scene, {{0, 0, 0.62}, {2.8, 4, 3}});
    WalkedCourse course(scene, seed);
    const Snapshot world = course.world.snapshot();
    Crowd crowd = unwrap(Crowd::create(world, {.solid = true}));
    const std::array ends{course({-3, 0, course.random.between(-1, 1)}),
                          course({6, 1.8, course.random.between(-1, 1)})};
    std::array<AgentId, 2> walkers{};
    for (int i = 0; i < 2; ++i) {
        walkers[i] = unwrap(crowd.add({.position = ends[i], .speed = 3, .acceleration = 8}));
        unwrap(crowd.go(walkers[i], {.target = ends[1 - i]}));
    }
    for (int tick = 0; tick < 600; ++tick) unwrap(crowd.tick(world, 0.05));
    for (const AgentId walker : walkers) CHECK(crowd.agent(walker)->arrived());
}

TEST_CASE("A solid walker that flies keeps its feet out of another's head") {
    AgentProfile agent = guard_agent();
    agent.walk->flies = true;
    Triangles scene = strip_through({{-6, 0, 0}, {6, 0, 0}}, 6);
    add_wall(scene, {{6, 0, -3}, {6, 6, 3}});
    WalkedCourse course(scene, 0, agent);
    const Snapshot world = course.world.snapshot();
    Crowd crowd = unwrap(Crowd::create(world, {.solid = true}));
    const AgentId guard = unwrap(crowd.add({.position = {0, 0, 0}, .speed = 3}));
    const AgentId flier = unwrap(crowd.add({.position = {-4, 1.5, 0}, .speed = 3}));
    unwrap(crowd.go(flier, {.target = Vec3{4, 1.5, 0}, .options = {.traveller = {.mediums = {"air"}}}}));
    for (int tick = 0; tick < 200; ++tick) {
        unwrap(crowd.tick(world, 0.05));
        const Vec3 head = crowd.agent(guard)->position + Vec3{0, 1.4, 0};
        const Vec3 shins = crowd.agent(flier)->position + Vec3{0, 0.4, 0};
        REQUIRE(distance(head, shins) >= 0.8);
    }
    CHECK(crowd.agent(flier)->arrived());
}

TEST_CASE("A walker climbs a step while the game keeps its feet on the floor") {
    const double acceleration = GENERATE(0, 8);
    WalkedCourse course(strip_through({{-4, 0, 0}, {0, 0, 0}, {0, 0.38, 0}, {4, 0.38, 0}}), 0);
    const Snapshot world = course.world.snapshot();
    Crowd crowd = unwrap(Crowd::create(world));
    const AgentId guard = unwrap(crowd.add({.position = {-3, 0, 0}, .speed = 1.5, .acceleration = acceleration}));
    unwrap(crowd.go(guard, {.target = Vec3{3, 0.38, 0}}));
    for (int tick = 0; tick < 360; ++tick) {
        unwrap(crowd.tick(world, 1.0 / 60));
        const Vec3 at = crowd.agent(guard)->position;
        unwrap(crowd.place(guard, {at.x, at.x < 0 ? 0 : 0.38, at.z}));
    }
    CHECK(crowd.agent(guard)->arrived());
}

TEST_CASE("Followers, flow fields and solid crowds walk") {
    const auto seed = GENERATE(0U, 1U, 2U, 3U);
    CAPTURE(seed);
    Triangles scene = rolling_ground();
    add_wall(scene, {{-1, 2, -4}, {-1, 5, 4}}, {{0, 1, -0.8}, {0, 4.2, 0.8}});
    WalkedCourse course(scene, seed);
    const Snapshot world = course.world.snapshot();
    const auto check_move = [&](const Vec3& from, const Vec3& to) {
        if (const std::string fault = walking_fault(std::vector{from, to}, course.agent, course.triangles);
            !fault.empty())
            FAIL(fault);
    };
    Follower follower(course({-9, 0, 3}), {.speed = 4});
    follower.set_target(course({9, 0, 3}));
    for (int tick = 0; tick < 80; ++tick) {
        const Vec3 at = unwrap(follower.advance(world, course.query, 0.1));
        check_move(at, at);
    }
    CHECK(distance(follower.position(), course({9, 0, 3})) < 0.01);

    Crowd crowd = unwrap(Crowd::create(world, {.solid = true}));
    std::vector<AgentId> guards;
    for (int i = 0; i < 12; ++i) {
        const int row = i / 2;
        const Vec3 start{i % 2 == 0 ? -8.0 : 8.0, 0, row * 1.2 - 3};
        guards.push_back(
            unwrap(crowd.add({.position = course(start), .speed = 2, .acceleration = i % 3 == 0 ? 0 : 8.0})));
        unwrap(crowd.go(guards.back(), {.target = course({-start.x, 0, start.z}),
                                        .guide = i % 4 < 2 ? Guide::path : Guide::flow_field}));
    }
    const Vec3 up = course({0, 1, 0}) - course({});
    const auto has_arrived = [&](AgentId id) { return crowd.agent(id)->arrived(); };
    for (int tick = 0; tick < 1500 && !std::ranges::all_of(guards, has_arrived); ++tick) {
        unwrap(crowd.tick(world, 0.05));
        for (const AgentId id : guards) {
            const AgentView& view = *crowd.agent(id);
            check_move(view.position - view.velocity() * 0.05, view.position);
            for (const AgentId other : guards) {
                const Vec3 apart = view.position - crowd.agent(other)->position;
                if (other < id && length(cross(apart, up)) < 0.8 && std::abs(dot(apart, up)) < 0.6)
                    FAIL("an overlap at " << view.position);
            }
        }
    }
    CHECK(std::ranges::count_if(guards, has_arrived) == 12);
}

TEST_CASE("Pieces can be walls and bridges for a walker, and its limits are part of a bake's key") {
    const bool flies = GENERATE(false, true);
    const TempDir folder;
    Triangles banks = strip_through({{-8, 0, 0}, {-2, 0, 0}});
    add_strip(banks, std::vector<Vec3>{{2, 0, 0}, {8, 0, 0}}, 2.5);
    Triangles fence;
    add_box(fence, {{4, 0, -2}, {4.5, 0.6, 2}});
    folder.write("banks.obj", obj_text(banks));
    folder.write("west.obj", obj_text(strip_through({{-2, 0, 0}, {0, 0, 0}})));
    folder.write("east.obj", obj_text(strip_through({{0, 0, 0}, {2, 0, 0}})));
    folder.write("fence.obj", obj_text(fence));
    const auto bake = [&](double step) {
        const std::string manifest = fmt::format(R"(
            [[agent]]
            name = "guard"
            radius = 0.4
            voxel_size = 0.125
            walk = {{ height = 1.8, step = {} }}
            fly = {}
            [[sublevel]]
            name = "river"
            geometry = ["banks.obj", {{ file = "west.obj", piece = "west" }}, {{ file = "east.obj", piece = "east" }},
                        {{ file = "fence.obj", piece = "fence" }}]
            volumes = [{{ fit = true }}])",
                                                 step, flies);
        return unwrap(bake_manifest(folder.write("world.toml", manifest), folder / "baked")).chunks.at(0).rebuilt;
    };
    CHECK(bake(0.3));
    CHECK(bake(0.4));
    CHECK_FALSE(bake(0.4));
    World world = unwrap(World::open(folder / "baked"));
    Query query;
    for (int present = 0; present < 8; ++present) {
        CAPTURE(flies, present);
        unwrap(world.edit([&](Edit& edit) {
            edit.set_piece("west", (present & 1) != 0);
            edit.set_piece("east", (present & 2) != 0);
            edit.set_piece("fence", (present & 4) != 0);
        }));
        if (present == 1 && !flies) {
            const auto barriers = unwrap(explain_path(world.snapshot(), {-6, 0, 0}, {3, 0, 0})).barriers;
            REQUIRE(barriers.size() == 1);
            CHECK((barriers[0].kind == Barrier::Kind::piece_off && barriers[0].name == "east"));
        }
        const auto joins = [&](double from, double to) {
            const PathOptions afoot{.snap = 0, .traveller = {.mediums = {"ground"}}};
            return unwrap(query.find_path(world.snapshot(), {from, 0, 0}, {to, 0, 0}, afoot)).status ==
                   PathStatus::found;
        };
        CHECK(joins(-7, -1) == ((present & 1) != 0));
        CHECK(joins(-7, 3) == ((present & 3) == 3));
        CHECK(joins(3, 7) == ((present & 4) == 0));
    }
}

TEST_CASE("A walker's chunk depends on neither the threads nor the order of the triangles") {
    AgentProfile agent = guard_agent();
    agent.walk->drop = agent.walk->jump = 2;
    Random random(3);
    Triangles scene = rolling_ground();
    std::ranges::copy(random_soup(random, {{-10, 0, -4}, {10, 3, 4}}, 60, 2), std::back_inserter(scene));
    const std::vector<Bounds> volumes{{{-9, -1, -4}, {9, 5, 4}}};
    const auto first = bake_parts(agent, volumes, scene, 1).front().chunk;
    std::ranges::reverse(scene);
    CHECK(bake_parts(agent, volumes, scene, 3).front().chunk == first);
}

TEST_CASE("A walker's limits must make sense") {
    const auto error = [](const Walking& walk, double voxel_size = 0) {
        const Result<World> world = World::create({.radius = 0.4, .voxel_size = voxel_size, .walk = walk});
        return world ? "" : world.error().message;
    };
    CHECK(error({1.8, 0.4}).empty());
    CHECK_THAT(error({0.7, 0.4}), ContainsSubstring("height must be at least twice the radius"));
    CHECK_THAT(error({1.8, 0}), ContainsSubstring("step must be above 0"));
    CHECK_THAT(error({1.8, 0.4, 90}), ContainsSubstring("slope must be from 0 to 80"));
    CHECK_THAT(error({180, 0.4}), ContainsSubstring("check the units"));
    CHECK_THAT(error({1.8, 0.4}, 0.3), ContainsSubstring("at most half its step"));
}

TEST_CASE("A walker finds the routes of the shared levels, no longer than Detour's") {
    const auto& [name, radius, height, step] = GENERATE(table<std::string, double, double, double>(
        {{"dungeon", 0.5, 2, 0.9}, {"undulating", 0.5, 2, 0.9}, {"zdm2", 4, 15, 5}}));
    const auto data = data_dir();
    if (!data || (sanitized() && name != "dungeon")) return;
    const AgentProfile agent{.radius = radius, .walk = Walking{height, step}};
    const Triangles triangles = read_level(*data / "levels" / (name + ".obj"));
    Bounds all;
    for (const Triangle& one : triangles) {
        for (const Vec3& corner : {one.a, one.b, one.c}) all.add(corner);
    }
    const Snapshot world = bake_world(agent, {all.grown(height)}, triangles);
    Query query;
    double ratios = 0;
    const std::vector<Scenario> scenarios = read_scenarios(*data / "scenarios" / ("walk-" + name + ".scen"));
    for (const auto& [from, to, reference] : std::span(scenarios).first(sanitized() ? 10 : scenarios.size())) {
        const Path path = unwrap(query.find_path(world, from, to));
        CAPTURE(name, from, to);
        REQUIRE(path.status == PathStatus::found);
        if (const std::string fault = walking_fault(path, agent, triangles, Footing::nearby); !fault.empty())
            FAIL_CHECK(fault);
        ratios += path.length / reference;
    }
    CHECK(ratios <= static_cast<double>(scenarios.size()));
}

}  // namespace
}  // namespace nav::test
