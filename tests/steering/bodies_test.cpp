// Solid bodies and bodies with limits. The checks use positions alone.
#include "steering/rig.h"
#include "support/scenes.h"

namespace nav::test {
namespace {

constexpr CrowdOptions solid{.solid = true};

/// A rig whose ticks also check that no two bodies meet, and that none passes its acceleration.
struct BodyRig : Rig {
    using Rig::Rig;

    AgentId launch(const Vec3& from, const Vec3& to, AgentSettings settings = {.speed = 6, .acceleration = 20}) {
        settings.position = from;
        ids.push_back(unwrap(crowd.add(settings)));
        limits.push_back(settings.acceleration);
        if (settings.min_speed > 0) winged.insert(ids.back());
        if (!settings.external) unwrap(crowd.go(ids.back(), {.target = to}));
        return ids.back();
    }

    void step(double seconds = 0.05) {
        std::vector<Vec3> before;
        before.reserve(ids.size());
        for (const AgentId id : ids) before.push_back((*this)[id].position);
        tick(seconds);
        velocities.resize(ids.size());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Vec3 velocity = ((*this)[ids[i]].position - before[i]) / seconds;
            const double change = distance(velocity, std::exchange(velocities[i], velocity)) / seconds;
            if (limits[i] > 0 && steps > 0 && change > limits[i] * 1.001) FAIL("an acceleration of " << change);
            for (std::size_t j = 0; j < i; ++j) {
                const Vec3 apart = before[i] - before[j];
                const Vec3 closing = velocity - velocities[j];
                const double when = std::clamp(-dot(apart, closing) / (dot(closing, closing) + 1e-30), 0.0, seconds);
                if (length(apart + closing * when) < 2 * unit_agent().radius) FAIL("an overlap at " << before[i]);
            }
        }
        ++steps;
    }

    void fly_all(double seconds = 0.05, int most_steps = 4000) {
        for (; most_steps > 0 && !all_arrived(); --most_steps) {
            step(seconds);
            complete_actions();
        }
        REQUIRE(all_arrived());
    }

    std::vector<double> limits;
    std::vector<Vec3> velocities;
    int steps = 0;
};

/// Two walls across the hall, with a tube between them that leaves one row of voxels free.
Triangles corridor() {
    Triangles scene;
    for (const double x : {35.0, 55.0}) add_wall(scene, {{x, -9, -9}, {x, 40, 40}}, {{0, 7.4, 7.4}, {0, 9.6, 9.6}});
    for (const double side : {7.4, 9.6}) {
        add_quad(scene, {35, side, 7.4}, {20, 0, 0}, {0, 0, 2.2});
        add_quad(scene, {35, 7.4, side}, {20, 0, 0}, {0, 2.2, 0});
    }
    return scene;
}

TEST_CASE("Two queues get through a corridor that is one body wide, at any length of step") {
    for (const double seconds : {0.02, 0.1, 0.4}) {
        CAPTURE(seconds);
        BodyRig rig(corridor(), solid);
        for (const double i : {0, 1, 2, 3}) {
            rig.launch({43 - 1.5 * i, 8.5, 8.5}, {65, 4 + 3 * i, 8});
            rig.launch({47 + 1.5 * i, 8.5, 8.5}, {25, 4 + 3 * i, 8});
        }
        rig.fly_all(seconds);
    }
}

TEST_CASE("Two queues get through a tube that is one body wide, and turns back on itself twice") {
    // Between a floor and a roof, four walls leave three lanes. Each lane has one row of voxels free.
    Triangles scene;
    for (const double y : {7.4, 9.6}) add_wall(scene, {{35.5, y, -9}, {47.5, y, 40}});
    for (const double z : {3.4, 12.6}) add_wall(scene, {{35.5, 7.4, z}, {47.5, 9.6, z}});
    for (int wall = 0; wall < 4; ++wall) {
        const double gap = wall % 2 == 0 ? 10.4 : 3.4;
        for (const double x : {35.6 + 4 * wall, 37.4 + 4 * wall})
            add_wall(scene, {{x, -9, -9}, {x, 40, 40}}, {{0, 7.4, gap}, {0, 9.6, gap + 2.2}});
    }
    for (const double seconds : {0.02, 0.1}) {
        CAPTURE(seconds);
        BodyRig rig(scene, solid);
        for (const double i : {0, 1, 2}) {
            rig.launch({30, 5 + 3 * i, 8}, {60, 5 + 3 * i, 8});
            rig.launch({55, 5 + 3 * i, 8}, {25, 5 + 3 * i, 8});
        }
        rig.fly_all(seconds);
    }
}

TEST_CASE("A body at rest in a corridor makes room, and the lower priority backs out") {
    BodyRig resting(corridor(), solid);
    resting.launch({45, 8.5, 8.5}, {45, 8.5, 8.5});
    resting.launch({25, 8, 8}, {65, 8, 8});
    resting.fly_all();

    for (const bool west_leads : {true, false}) {
        BodyRig rig(corridor(), solid);
        const AgentId west = rig.launch({40, 8.5, 8.5}, {65, 8, 8}, {.speed = 6, .priority = west_leads ? 1 : -1});
        const AgentId east = rig.launch({50, 8.5, 8.5}, {25, 8, 8}, {.speed = 6});
        for (int i = 0; i < 600 && !rig[west].arrived() && !rig[east].arrived(); ++i) rig.step();
        CHECK(rig[west].arrived() == west_leads);
        CHECK(rig[east].arrived() != west_leads);
    }
}

TEST_CASE("Seeded solid crowds cross a wall and a link both ways, and settle around shared goals") {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        Random random(1800 + seed);
        const Annotations links{.links = {{"hatch", {42.5, 4.5, 8.5}, {48.5, 4.5, 8.5}, "open"}}};
        BodyRig rig(Rig::wall(), solid, seed % 2 == 0 ? links : Annotations());
        for (int i = 0; i < 30; ++i) {
            const Vec3 place =
                Vec3{2.0 * (i % 5), 2.0 * (i % 3), 4.0 + 4 * (i % 2)} + random.point_in({{}, {0.5, 0.5, 0.5}});
            const bool from_west = i % 2 == 0;
            rig.launch(place + Vec3{from_west ? 25.0 : 55.0, 2, 0}, {from_west ? 70.0 : 20.0, 6, 8},
                       {.speed = 4.0 + i % 4, .acceleration = 10.0 + i});
        }
        rig.fly_all(seed < 2 ? 0.05 : 0.2);
    }
}

TEST_CASE("A solid flock gets through a corridor and through a link") {
    const Annotations links{.links = {{"hatch", {42.5, 4.5, 8.5}, {48.5, 4.5, 8.5}, "open"}}};
    for (const bool by_link : {true, false}) {
        BodyRig rig(by_link ? Rig::wall() : corridor(), solid, by_link ? links : Annotations());
        for (const double i : {0, 1, 2, 3, 4}) unwrap(rig.crowd.join(rig.launch({25, 3 + 2 * i, 8}, {70, 6, 8}), {1}));
        rig.fly_all();
    }
}

TEST_CASE("A body at rest makes room whatever its priority, and goes back to its post") {
    BodyRig rig({}, solid);
    const AgentId guard = rig.launch({30, 12, 8}, {30, 12, 8}, {.speed = 6, .acceleration = 20, .priority = 9});
    const AgentId visitor = rig.launch({20, 12, 8}, {40, 12, 8}, {.speed = 6, .acceleration = 20});
    double farthest = 0;
    for (int i = 0; i < 300; ++i) {
        rig.step();
        farthest = std::max(farthest, distance(rig[guard].position, {30, 12, 8}));
    }
    CHECK(rig[visitor].arrived());
    CHECK(farthest > 0.1);
    CHECK(distance(rig[guard].position, {30, 12, 8}) <= 0.5);
}

TEST_CASE("A fast body with long steps does not bounce about a bend") {
    Random random(181);
    for (const double seconds : {0.1, 0.75, 2.0}) {
        Rig rig(corridor());
        for (int i = 0; i < 40; ++i) {
            const Vec3 from = random.point_in({{20, 1, 1}, {33, 23, 15}});
            rig.ids.push_back(
                unwrap(rig.crowd.add({.position = from, .speed = 30, .avoids = false, .acceleration = 60})));
            unwrap(rig.crowd.go(rig.ids.back(), {.target = random.point_in({{57, 1, 1}, {70, 23, 15}})}));
        }
        for (int i = 0; i < 300; ++i) rig.tick(seconds);
        CHECK(rig.all_arrived());
    }
}

TEST_CASE("A winged agent sets off on the least budget") {
    BodyRig rig({}, {.work_per_tick = 1});
    rig.launch({12, 12, 8}, {40, 12, 8}, {.speed = 6, .acceleration = 12, .min_speed = 4, .turn_radius = 3});
    rig.fly_all();
}

TEST_CASE("Bodies that start at one point move apart") {
    Rig rig({}, solid);
    for (int i = 0; i < 12; ++i) rig.add({20, 12, 8});
    for (int i = 0; i < 60; ++i) rig.tick();
    for (const AgentId one : rig.ids) {
        for (const AgentId other : rig.ids)
            CHECK((one == other || distance(rig[one].position, rig[other].position) >= 0.99));
    }
}

TEST_CASE("A body gets out of the way of the player, and of an obstacle that comes at it") {
    BodyRig rig({}, solid);
    const AgentId bystander = rig.launch({30, 12, 8}, {30, 12, 8});
    const AgentId player = unwrap(rig.crowd.add({.position = {20, 12, 8}, .external = true}));
    for (int i = 0; i < 100; ++i) {
        unwrap(rig.crowd.place(player, {20 + 0.2 * i, 12, 8}));
        rig.step();
        REQUIRE(distance(rig[player].position, rig[bystander].position) >= 1);
    }
    CHECK(!rig.crowd.go(player, {.target = Rig::east}));

    // The rig fails if the body is shoved, because that is a jump.
    const Vec3 at = rig[bystander].position;
    const auto crate = [&](int i) {
        return Bounds{at + Vec3{-14 + 0.15 * i, -1, -1}, at + Vec3{-12 + 0.15 * i, 1, 1}};
    };
    const ObstacleId obstacle = rig.block(crate(0));
    double farthest = 0;
    for (int i = 1; i < 160; ++i) {
        unwrap(rig.world.edit([&](Edit& edit) { edit.move_obstacle(obstacle, Obstacle::box(crate(i))); }));
        rig.step();
        farthest = std::max(farthest, distance(rig[bystander].position, at));
    }
    CHECK(farthest > 1.5);
}

TEST_CASE("A winged agent keeps its limits over a wall, and circles once it has arrived") {
    BodyRig rig(Rig::wall());
    const AgentId dragon = rig.launch(
        {12, 6, 8}, {75, 8, 8},
        {.speed = 6, .acceleration = 12, .min_speed = 4, .turn_radius = 3, .climb = 30, .heading = Vec3{0, 0, 1}});
    int after_arrival = 0;
    for (int i = 0; i < 1200 && after_arrival < 200; ++i) {
        const Vec3 before = rig[dragon].facing;
        rig.step();
        REQUIRE(rig[dragon].speed > 3.99);
        REQUIRE(std::abs(rig[dragon].heading.y) < 0.501);
        REQUIRE(distance(before, rig[dragon].facing) < 1.01 * 6 * 0.05 / 3);
        after_arrival += rig[dragon].arrived() ? 1 : 0;
    }
    CHECK(after_arrival == 200);
    CHECK(distance(rig[dragon].position, {75, 8, 8}) < 12);
    CHECK(!rig.crowd.add({.position = {20, 12, 8}, .speed = 6, .acceleration = 12, .min_speed = 4, .turn_radius = 30}));
}

TEST_CASE("The same go in every tick flies as one go does, and keeps a pending action") {
    const Annotations links{.links = {{"hatch", {42.5, 4.5, 8.5}, {48.5, 4.5, 8.5}, "open"}}};
    Rig once(Rig::wall(), {.work_per_tick = 5}, links);
    Rig often(Rig::wall(), {.work_per_tick = 5}, links);
    const AgentId id = once.send(Rig::west, {.target = Rig::east});
    often.send(Rig::west, {.target = Rig::east});
    for (int i = 0; i < 200; ++i) {
        unwrap(often.crowd.go(id, {.target = Rig::east}));
        once.tick();
        often.tick();
        REQUIRE(often[id].position == once[id].position);
    }
    REQUIRE(often[id].action != nullptr);
    const Instruction pending = *often[id].action;
    const Journey moved = unwrap(often.crowd.go(id, {.target = Rig::east + Vec3{0, 0.5, 0}}));
    often.tick();
    CHECK(often.seen[EventKind::action_cancelled] == 0);
    CHECK(often.crowd.stop(moved));
    unwrap(often.crowd.go(id, {.target = Rig::east}));
    CHECK_FALSE(often.crowd.complete(pending));
}

TEST_CASE("An agent that keeps following sets off again when its entity moves on") {
    Rig rig;
    const EntityId quarry = unwrap(rig.world.edit([](Edit& edit) { return edit.add_entity({.at = {20, 5, 8}}); }));
    const AgentId loyal = rig.send(Rig::west, {.target = EntityTarget{quarry}, .keeps_following = true});
    const AgentId done = rig.send({4, 15, 8}, {.target = EntityTarget{quarry}});
    rig.finish();
    unwrap(rig.world.edit([&](Edit& edit) { edit.move_entity(quarry, Rig::east); }));
    rig.tick();
    rig.finish();
    CHECK(distance(rig[loyal].position, Rig::east) < 1);
    CHECK(rig[done].position.x < 22);
}

TEST_CASE("A formation that turns ends abreast of its heading") {
    Rig rig;
    for (const double side : {-3, 3}) {
        const AgentId id = rig.send({40, 12, 3 + side / 3}, {.target = Vec3{10, 12, 8}});
        unwrap(rig.crowd.join(id, {1, {0, 0, side}, true}));
    }
    rig.finish();
    CHECK(rig[rig.ids[0]].position.z > rig[rig.ids[1]].position.z + 4);
}

const AgentSettings swift{.speed = 8, .acceleration = 30, .min_speed = 4, .turn_radius = 2, .climb = 40};

TEST_CASE("A winged agent flies through a change of medium, and tells the game") {
    const Annotations lake{.modifiers = {{.volume = {{0, 0, 0}, {90, 10, 16}}, .medium = "water"}},
                           .rules = {{.from = "air", .to = "water", .action = "dive"}}};
    BodyRig rig({}, solid, lake);
    const AgentId bird = rig.launch({10, 18, 8}, {70, 4, 8}, swift);
    rig.fly_all();
    CHECK(rig[bird].medium == "water");
    unwrap(rig.crowd.go(bird, {.target = Vec3{20, 18, 8}}));
    rig.fly_all();
    CHECK(rig[bird].medium == "air");
    CHECK(rig.seen[EventKind::action_completed] == 2);
    CHECK(rig.seen[EventKind::action_cancelled] == 0);
}

TEST_CASE("A winged agent circles at a link until the game has taken it through") {
    Triangles sealed;
    add_wall(sealed, {{45.3, -9, -9}, {45.3, 40, 40}});
    const Link portal{.name = "portal", .from = {30, 12, 8}, .to = {60, 12, 8}, .action = "warp"};
    Rig rig(sealed, solid, {.links = {portal}});
    AgentSettings settings = swift;
    settings.position = {10, 12, 8};
    const AgentId bird = rig.ids.emplace_back(unwrap(rig.crowd.add(settings)));
    rig.winged.insert(bird);
    unwrap(rig.crowd.go(bird, {.target = Vec3{80, 12, 8}}));
    rig.run_until([&] { return rig[bird].action != nullptr; });
    CHECK(distance(rig[bird].position, portal.from) < 1);
    for (int tick = 0; tick < 50; ++tick) rig.tick();
    CHECK(rig[bird].speed > 3.5);
    CHECK(distance(rig[bird].position, portal.from) < 6);
    rig.complete_actions();
    CHECK(rig[bird].position == portal.to);
    rig.finish();
    CHECK(rig.seen[EventKind::action_pending] == 1);
}

TEST_CASE("A winged agent whose goal is freed during its search gets there") {
    BodyRig rig({}, {.work_per_tick = 200});
    std::vector<ObstacleId> cage;
    for (const double z : {4.5, 10.5}) cage.push_back(rig.block({{60, 0, z}, {90, 24, z + 1}}));
    rig.launch({10, 12, 8}, {80, 12, 8}, swift);
    for (int step = 0; step < 20; ++step) rig.step();
    unwrap(rig.world.edit([&](Edit& edit) {
        for (const ObstacleId id : cage) edit.unblock(id);
    }));
    rig.fly_all();
}

TEST_CASE("A swimmer keeps its whole body in a medium that asks for it") {
    constexpr double surface = 10.2;
    for (const bool whole_body : {false, true}) {
        Triangles reef;
        add_wall(reef, {{45.3, -9, -9}, {45.3, 7.4, 40}});
        const Modifier water{.volume = {{-9, -9, -9}, {99, surface, 40}}, .medium = "water", .whole_body = whole_body};
        Rig rig(reef, {}, {.modifiers = {water}});
        const AgentId fish =
            rig.send(Rig::west, {.target = Vec3{80, 9.9, 8}, .options = {.traveller = {.mediums = {"water"}}}});
        double highest = 0;
        rig.run_until([&] {
            highest = std::max(highest, rig[fish].destination.y * (rig[fish].arrived() ? 1 : 0));
            highest = std::max(highest, rig[fish].position.y);
            return rig[fish].arrived();
        });
        CHECK((highest + unit_agent().radius <= surface) == whole_body);
    }
}

}  // namespace
}  // namespace nav::test
