#include "steering/rig.h"

namespace nav::test {
namespace {

constexpr std::array both_guides{Guide::path, Guide::flow_field};

TEST_CASE("an agent keeps to the altitude that it prefers, although it sees its goal") {
    Triangles floor;
    add_wall(floor, {{-9, 0.3, -9}, {99, 0.3, 40}});
    for (const AgentSettings& settings : {AgentSettings{.position = Rig::west, .speed = 10},
                                          {.position = Rig::west, .speed = 10, .acceleration = 30}}) {
        for (const Guide guide : {Guide::path, Guide::flow_field}) {
            Rig rig(floor);
            const AgentId id = rig.ids.emplace_back(unwrap(rig.crowd.add(settings)));
            JourneyQuery journey{.target = Rig::east};
            journey.guide = guide;
            journey.options.altitude = AltitudeBand{10, 20};
            unwrap(rig.crowd.go(id, journey));
            double lowest = Bounds::infinity;
            rig.run_until([&] {
                const Vec3& at = rig[id].position;
                if (at.x > 30 && at.x < 70) lowest = std::min(lowest, at.y);
                return rig.all_arrived();
            });
            CAPTURE(settings.acceleration, guide, lowest);
            CHECK((lowest > 10.3 && lowest < 20.3));
        }
    }
}

TEST_CASE("An agent holds a lease only while it cannot fly direct") {
    for (const Guide guide : both_guides) {
        Rig rig(Rig::wall());
        const AgentId near = rig.send({4.5, 20, 2}, {.target = Vec3{80, 20, 2}, .guide = guide});
        const AgentId far = rig.send(Rig::west, {.target = Rig::east, .guide = guide});
        rig.tick();
        CHECK((rig[near].sees_goal && !rig[near].has_guidance && rig[near].heading == Vec3{1, 0, 0}));
        CHECK((!rig[far].sees_goal && rig[far].has_guidance && rig[far].should_move()));
        CHECK(rig.crowd.route(far).back() == Rig::east);
        rig.run_until([&] { return rig[far].sees_goal; });
        CHECK((!rig[far].has_guidance && rig[far].position.x < 50));
        rig.finish();
        CHECK(rig.seen == std::map<EventKind, int>{{EventKind::started_moving, 2},
                                                   {EventKind::stopped_moving, 2},
                                                   {EventKind::goal_seen, 2},
                                                   {EventKind::guidance_gained, 1},
                                                   {EventKind::guidance_lost, 1},
                                                   {EventKind::arrived, 2}});
    }
}

TEST_CASE("A step of many times the arrival distance arrives without turning back") {
    for (const Guide guide : both_guides) {
        for (const double speed : {10.0, 37.0, 5000.0}) {
            Rig rig(Rig::wall());
            const AgentId id =
                rig.send(Rig::west, {.target = Rig::east, .arrival_distance = 0.2, .guide = guide}, speed);
            rig.run_until([&] { return rig.all_arrived() || rig[id].heading.x < 0; });
            CHECK(distance(rig[id].position, Rig::east) <= 0.2);
        }
    }
}

TEST_CASE("Stale handles and foreign queries change nothing") {
    Rig rig(Rig::wall());
    const AgentId id = rig.send(Rig::west, {.target = Rig::east});
    const Journey old = rig[id].journey;
    const Journey current = unwrap(rig.crowd.go(id, *rig[id].query));
    CHECK(!rig.crowd.go(id, {.target = Rig::east, .profile = AgentProfile{.radius = 2}}));
    CHECK(!rig.crowd.go(id, {.target = Rig::east, .options = {.traveller = {.medium = "water"}}}));
    CHECK(!rig.crowd.go(id, {.target = Vec3{NAN, 0, 0}}));
    CHECK(!rig.crowd.tick(rig.world.snapshot(), -1));
    CHECK(!rig.crowd.tick(Rig().world.snapshot(), 1));
    CHECK(!rig.crowd.stop(old));
    rig.tick();
    CHECK((rig[id].journey == current && rig[id].has_guidance));
    CHECK(rig.crowd.arrive(current));
    CHECK(!rig.crowd.stop(current));
    rig.tick();
    CHECK((rig[id].arrived() && !rig[id].has_guidance));
    CHECK((rig.seen[EventKind::cancelled] == 1 && rig.seen[EventKind::arrived] == 1));
    CHECK(rig.crowd.remove(id));
    CHECK(unwrap(rig.crowd.add({})) != id);
    CHECK(rig.crowd.agent(id) == nullptr);
    CHECK(rig.crowd.agent(0) == nullptr);
}

TEST_CASE("Only the very instruction takes an agent through a transition") {
    const Annotations pool{.modifiers = {{.volume = {{50, 0, 0}, {90, 24, 16}}, .medium = "water"}},
                           .rules = {{"air", "water", "dive"}}};
    for (const Guide guide : both_guides) {
        Rig rig({}, {.leases = 1}, pool);
        const AgentId id = rig.send(Rig::west, {.target = Rig::east, .guide = guide});
        const AgentId next = rig.send({4.5, 20, 3}, {.target = Rig::east, .guide = guide});
        rig.run_until([&] { return rig[id].action != nullptr; });
        const Instruction first = *rig[id].action;
        CHECK((rig[id].position == first.transition.from && first.transition.action == "dive"));
        rig.block({{10, 20, 12}, {12, 22, 14}});
        for (int i = 0; i < 100; ++i) rig.tick();
        REQUIRE(rig[id].action != nullptr);
        CHECK((*rig[id].action == first && !rig[id].sees_goal && rig[id].medium == "air"));
        CHECK(rig[next].state == JourneyState::waiting);

        rig.block({{70, 0, 0}, {71, 12, 16}});
        rig.tick();
        CHECK(rig.seen[EventKind::action_cancelled] == 1);
        CHECK(!rig.crowd.complete(first));
        rig.run_until([&] { return rig[next].action != nullptr; });
        const Instruction second = *rig[next].action;
        Instruction wrong = second;
        wrong.transition.to.x += 1;
        CHECK(!rig.crowd.complete(wrong));
        CHECK(rig.crowd.complete(second));
        CHECK(!rig.crowd.complete(second));
        CHECK(rig[next].medium == "water");
        rig.run_until([&] { return rig.complete_actions(), rig.all_arrived(); });
        CHECK(rig.seen[EventKind::action_completed] == 2);
    }
}

TEST_CASE("A clear line is not flown when a link or a detour is cheaper") {
    Rig linked({}, {}, {.links = {{"gate", {8, 4, 8}, {80, 4, 8}, "jump", 1}}});
    const AgentId id = linked.send(Rig::west, {.target = Rig::east});
    linked.run_until([&] { return linked[id].action != nullptr; });
    unwrap(linked.world.edit([](Edit& edit) { edit.set_link("gate", false); }));
    linked.tick();
    CHECK((linked[id].action == nullptr && linked[id].sees_goal));

    const Bounds smoke{{40, 0, 0}, {50, 14, 16}};
    Rig costly({}, {}, {.modifiers = {{smoke, 50}}});
    costly.send(Rig::west, {.target = Rig::east});
    costly.run_until([&] { return costly.all_arrived() || smoke.grown(-0.1).contains(costly[1].position); });
    CHECK(costly.all_arrived());
}

TEST_CASE("Unloading a sublevel stops only those who need it, and they recover") {
    for (const Guide guide : both_guides) {
        Rig rig(Rig::wall());
        rig.block({{15, 0, 0}, {16, 16, 16}});
        const AgentId local = rig.send({4, 2, 2}, {.target = Vec3{25, 2, 2}, .guide = guide}, 2);
        const AgentId through = rig.send(Rig::west, {.target = Rig::east, .guide = guide});
        const AgentId inside = rig.send({35, 4, 4}, {.target = Rig::east, .guide = guide});
        rig.run_until([&] { return rig[through].should_move() && rig[inside].should_move(); });
        const Vec3 left_at = rig[inside].position;
        unwrap(rig.world.unload({"part1"}));
        for (int i = 0; i < 100; ++i) rig.tick();
        CHECK((rig[local].should_move() || rig[local].arrived()));
        CHECK(rig.seen[EventKind::replanned] == 1);
        CHECK((rig[through].state == JourneyState::no_path && rig[through].status == PathStatus::unreachable));
        CHECK((rig[inside].status == PathStatus::not_loaded && rig[inside].position == left_at));
        unwrap(rig.world.load_chunk(rig.chunks[1].chunk, rig.chunks[1].collision));
        rig.finish();
    }
}

TEST_CASE("An obstacle that closes on an agent puts it outside") {
    Rig rig;
    rig.rescues = true;
    const AgentId id = rig.send({20, 8, 8}, {.target = Rig::east});
    rig.tick();
    rig.block({{14, 0, 0}, {40, 16, 16}});
    rig.tick(0);
    CHECK(rig[id].position.x < 14);
    rig.finish();
}

TEST_CASE("An agent that is held back plans again, and is then stuck") {
    Rig rig(Rig::wall(), {.patience = 1, .tries = 2});
    const AgentId id = rig.send(Rig::west, {.target = Rig::east});
    int ticks = 0;
    rig.run_until([&] { return ++ticks, unwrap(rig.crowd.place(id, Rig::west)), rig[id].stuck(); });
    CHECK((ticks >= 30 && ticks < 40));
    CHECK((rig.seen[EventKind::replanned] == 2 && rig.seen[EventKind::stuck] == 1 && !rig[id].has_guidance));
}

TEST_CASE("An agent between two doors that open in turn ends up stuck") {
    Rig rig;
    rig.block({{44, -1, 3}, {46, 25, 13}});
    const std::array shutters{Bounds{{44, -1, -1}, {46, 25, 3}}, Bounds{{44, -1, 13}, {46, 25, 17}}};
    const ObstacleId shutter = rig.block(shutters[0]);
    const AgentId id = rig.send({38, 4, 8}, {.target = Vec3{52, 4, 8}}, 2);
    for (std::size_t tick = 1; tick < 1000 && !rig[id].stuck(); ++tick) {
        if (tick % 15 == 0)
            unwrap(rig.world.edit(
                [&](Edit& edit) { edit.move_obstacle(shutter, Obstacle::box(shutters[tick / 15 % 2])); }));
        rig.tick();
    }
    CHECK(rig[id].stuck());
}

TEST_CASE("An agent with physics of its own arrives without planning again") {
    Rig rig(Rig::wall());
    const AgentId id = rig.send(Rig::west, {.target = Rig::east});
    Vec3 body = Rig::west;
    rig.run_until([&] {
        body = body + rig[id].heading * (0.06 * rig[id].speed);
        return unwrap(rig.crowd.place(id, body)), rig[id].arrived();
    });
    CHECK(rig.seen[EventKind::replanned] == 0);
}

TEST_CASE("A body that bobs about still gets its instruction, at the exact source") {
    Rig rig({}, {}, {.links = {{"gate", {8, 4, 8}, {80, 4, 8}, "jump", 1}}});
    const AgentId id = rig.send(Rig::west, {.target = Rig::east});
    Random random(1);
    rig.run_until([&] {
        if (rig[id].action != nullptr) return true;
        return unwrap(rig.crowd.place(id, rig[id].position + random.direction() * 0.1)), false;
    });
    CHECK(rig[id].position == Vec3{8, 4, 8});
}

TEST_CASE("A target that is swept up a wall is followed on a tiny budget") {
    for (const Guide guide : both_guides) {
        Rig rig(Rig::wall(), {.work_per_tick = 1});
        const EntityId prey = unwrap(rig.world.edit([](Edit& edit) { return edit.add_entity({.at = {45.4, 1, 8}}); }));
        for (const double z : {3.0, 8.0, 13.0})
            rig.send({4, 4, z}, {.target = EntityTarget{prey}, .arrival_distance = 1, .guide = guide});
        double y = 1;
        rig.run_until([&] {
            y += 0.02;
            unwrap(rig.world.edit([&](Edit& edit) { edit.move_entity(prey, {45.4, y, 8}); }));
            return rig.all_arrived();
        });
        for (const AgentId id : rig.ids) CHECK((rig[id].position.x > 45.8 && rig[id].position.x < 48.1));
    }
}

TEST_CASE("An obstacle that keeps moving does not keep agents from sharing a flow field") {
    const auto ticks_to_guide_all = [](bool moves) {
        Random random(3);
        Triangles scene = random_soup(random, {{50, 0, 0}, {75, 24, 16}}, 25, 5);
        add_wall(scene, {{45.3, -9, -9}, {45.3, 16, 40}});
        Rig rig(scene, {.work_per_tick = 100});
        for (int i = 0; i < 20; ++i)
            rig.send({4, 2 + 0.5 * i, 8}, {.target = Rig::east, .guide = Guide::flow_field}, 0);
        const EntityId crate = unwrap(rig.world.edit([](Edit& edit) {
            return edit.add_entity({.at = {86, 20, 1}, .obstacle = Obstacle::box({{0, 0, 0}, {1, 1, 1}})});
        }));
        int ticks = 0;
        rig.run_until([&] {
            ++ticks;
            if (moves) {
                unwrap(rig.world.edit([&](Edit& edit) { edit.move_entity(crate, {86, 20, 1.0 + ticks % 13}); }));
            }
            return std::ranges::all_of(rig.ids, [&](AgentId id) { return rig[id].has_guidance; });
        });
        return ticks;
    };
    CHECK(ticks_to_guide_all(true) <= 3 * ticks_to_guide_all(false));
}

TEST_CASE("No agent flies into a change that there was no budget to look at") {
    Rig rig({}, {.work_per_tick = 1});
    for (int i = 0; i < 12; ++i) rig.send({4, 2.0 + i, 8}, {.target = Vec3{85, 2.0 + i, 8}});
    rig.run_until([&] { return rig[1].position.x > 38; });
    rig.block({{41, 0, 0}, {42, 18, 16}});
    rig.finish();
}

TEST_CASE("an agent goes round a modifier that drifts into its way, and ignores one that does not") {
    for (const Guide guide : {Guide::path, Guide::flow_field}) {
        Rig rig(Rig::wall());
        const AgentId agent = rig.send(
            Rig::west, {.target = Rig::east, .guide = guide, .options = {.traveller = {.exclude_areas = {"smoke"}}}});
        rig.run_until([&] { return rig[agent].position.x > 8; });
        const ModifierId id = unwrap(rig.world.edit([](Edit& edit) {
            return edit.add_modifier({{{0, 20, 0}, {4, 24, 4}}, 1, "smoke"});
        }));
        rig.tick();
        CHECK(rig.seen[EventKind::replanned] == 0);
        const Bounds smoke{{60, 0, 4}, {66, 24, 16}};
        unwrap(rig.world.edit([&](Edit& edit) { edit.move_modifier(id, smoke); }));
        rig.run_until([&] {
            CHECK_FALSE(smoke.grown(-1e-6).contains(rig[agent].position));
            return rig.all_arrived();
        });
        CHECK(rig[agent].medium == "air");
        CHECK(rig.seen[EventKind::replanned] > 0);
    }
}

}  // namespace
}  // namespace nav::test
