// A crowd that is saved and restored must go on exactly as one that never was.
#include "agents/steering/crowd_state.h"
#include "base/split_mix.h"
#include "format/container.h"
#include "steering/rig.h"
#include "support/scenes.h"

namespace nav::test {
namespace {

using detail::Bytes;

/// Plays a game whose calls depend only on the seed, the tick and what the crowd shows.
struct Game {
    Game(std::uint64_t game_seed, const CrowdOptions& options)
        : seed(game_seed), rig(Rig::wall(), options, annotations()) {}

    static Annotations annotations() {
        return {
            .modifiers = {{.volume = {{60, 0, 0}, {90, 8, 16}}, .medium = "water"}},
            .links =
                {{.name = "hatch", .from = {40.5, 2.5, 2.5}, .to = {50.5, 2.5, 2.5}, .action = "crawl", .cost = 25}},
            .rules = {{.from = "air", .to = "water", .action = "dive", .cost = 1}}};
    }

    void populate() {
        for (int i = 0; i < 24; ++i) {
            const int row = i / 6;
            AgentSettings settings{.position = {3.5 + 3 * (i % 6), 3.5 + 4 * row, 8.5}, .speed = 9};
            settings.acceleration = i % 3 == 0 ? 0 : 25;
            if (i == 23)
                settings = {.position = {25, 12, 8}, .speed = 9, .acceleration = 30, .min_speed = 4, .turn_radius = 2};
            const AgentId id = unwrap(rig.crowd.add(settings));
            if (i < 3) unwrap(rig.crowd.join(id, {7, {0, 0, 2.0 * i - 2}, true}));
        }
        unwrap(rig.world.edit([](Edit& edit) {
            edit.block(Obstacle::sphere({30, 20, 8}, 1));
            edit.add_modifier({.volume = {{50, 10, 0}, {55, 20, 9}}, .cost = 3});
            edit.add_entity({.at = {70, 18, 8}});
        }));
    }

    void change_world(int tick) {
        unwrap(rig.world.edit([&](Edit& edit) {
            const double shift = (tick * 7 + static_cast<int>(seed)) % 40 / 4.0;
            if (seed % 2 == 0 || tick % 25 == 0) edit.move_obstacle(1, Obstacle::sphere({30 + shift, 20, 8}, 1));
            if (tick % 11 == 0) edit.move_modifier(2, {{48 + shift, 10, 0}, {53 + shift, 20, 9}});
            if (tick % 37 == 0) edit.set_link("hatch", tick % 2 == 0);
            edit.move_entity(1, {70 + tick * 0.05, 18, 8});
        }));
    }

    void play(int tick) {
        detail::SplitMix random(seed * 1000 + static_cast<std::uint64_t>(tick));
        for (AgentId id = 1; id <= 24; ++id) {
            const AgentView& view = rig[id];
            if (view.action != nullptr && random.next() < 0.3) rig.crowd.complete(*view.action);
            if (tick > 0 && random.next() > 0.01) continue;
            const std::array<Target, 4> targets{Rig::east, EntityTarget{1}, Vec3{10, 12, 8}, Vec3{55, 3, 3}};
            unwrap(rig.crowd.go(id, {.target = targets[id <= 3 ? 0 : random.next_bits() % 4],
                                     .guide = id % 2 == 0 ? Guide::flow_field : Guide::path}));
        }
        unwrap(rig.crowd.tick(rig.world.snapshot(), 0.1));
    }

    [[nodiscard]] std::string shown() const {
        std::string text;
        for (AgentId id = 1; id <= 24; ++id) {
            const AgentView& view = rig[id];
            text += fmt::format("{} {} {} {} {} {}\n", view.position.x, view.position.y, view.position.z,
                                to_string(view.state), view.medium, view.journey.serial);
        }
        for (const AgentEvent& event : rig.crowd.events())
            text += fmt::format("{} {}\n", event.journey.agent, to_string(event.kind));
        return text;
    }

    std::uint64_t seed;
    Rig rig;
};

TEST_CASE("A crowd that is restored in a new world goes on as an unbroken run does") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        const CrowdOptions options{.leases = seed == 3 ? 5U : 0U,
                                   .work_per_tick = std::array{60U, 200U, 2000U}[seed % 3],
                                   .reactions_per_tick = 10,
                                   .solid = seed >= 4};
        Game unbroken(seed, options);
        auto broken = std::make_unique<Game>(seed, options);
        unbroken.populate();
        broken->populate();
        for (int tick = 0; tick < 130; ++tick) {
            CAPTURE(tick);
            unbroken.change_world(tick);
            broken->change_world(tick);
            if (tick % 9 == static_cast<int>(seed)) {
                const Bytes world = unwrap(broken->rig.world.save());
                const Bytes crowd = unwrap(broken->rig.crowd.save(broken->rig.world.snapshot()));
                broken = std::make_unique<Game>(seed, CrowdOptions{});
                unwrap(broken->rig.world.restore(world));
                unwrap(broken->rig.crowd.restore(broken->rig.world.snapshot(), crowd));
            }
            unbroken.play(tick);
            broken->play(tick);
            REQUIRE(broken->shown() == unbroken.shown());
        }
    }
}

TEST_CASE("A crowd can be restored after a search was abandoned, and after its medium has gone") {
    Rig rig(Rig::wall(), {.work_per_tick = 25});
    const ModifierId gas = unwrap(rig.world.edit([](Edit& edit) {
        return edit.add_modifier({.volume = {{0, 0, 0}, {90, 24, 16}}, .medium = "gas"});
    }));
    rig.tick();
    const AgentId agent = rig.send(Rig::west, {.target = Rig::east, .guide = Guide::flow_field});
    for (int tick = 0; tick < 2; ++tick) rig.tick();
    REQUIRE(rig[agent].state == JourneyState::waiting);
    rig.crowd.stop(rig[agent].journey);
    rig.tick();
    unwrap(rig.world.edit([&](Edit& edit) { edit.remove_modifier(gas); }));

    Rig later(Rig::wall());
    unwrap(later.world.restore(unwrap(rig.world.save())));
    unwrap(later.crowd.restore(later.world.snapshot(), unwrap(rig.crowd.save(rig.world.snapshot()))));
    later.tick();
    CHECK(later[agent].medium == "air");
}

TEST_CASE("A crowd that is restored in a changed world tests its routes") {
    Rig rig;
    rig.send(Rig::west, {.target = Rig::east});
    rig.tick();
    const Bytes saved = unwrap(rig.crowd.save(rig.world.snapshot()));
    Rig walled(Rig::wall());
    walled.block({{20, 0, 0}, {21, 12, 16}});
    unwrap(walled.crowd.restore(walled.world.snapshot(), saved));
    walled.ids = rig.ids;
    walled.finish();
    CHECK(walled.seen[EventKind::replanned] == 1);
}

TEST_CASE("A damaged or forged save of a crowd is refused, or gives a crowd that runs") {
    Game game(2, {.work_per_tick = 60, .solid = true});
    game.populate();
    for (int tick = 0; tick < 30; ++tick) game.play(tick);
    const Snapshot world = game.rig.world.snapshot();
    const Bytes saved = unwrap(game.rig.crowd.save(world));
    CHECK(game.rig.crowd.restore(world, std::span(saved).first(saved.size() - 1)).error().code == ErrorCode::damaged);
    CHECK_THAT(game.rig.crowd.restore(world, unwrap(game.rig.world.save())).error().message,
               ContainsSubstring("not a save of a crowd"));
    CHECK(unwrap(game.rig.crowd.save(world)) == saved);

    const Bytes payload = detail::unpack_container(detail::FileKind::crowd, saved, "save");
    detail::SplitMix random(1);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
        Bytes forged = payload;
        for (int changes = 0; changes < 2; ++changes)
            forged[random.next_bits() % (forged.size() / 8) * 8] ^= static_cast<std::byte>(1 + random.next_bits() % 3);
        if (!game.rig.crowd.restore(world, detail::pack_container(detail::FileKind::crowd, forged))) {
            ++refused;
            continue;
        }
        for (int tick = 0; tick < 3; ++tick) CHECK(game.rig.crowd.tick(world, 0.1));
    }
    CHECK(refused > 10);
    CHECK(refused < 290);
}

TEST_CASE("No tick spends more than its budget, and every agent is served") {
    Rig rig(Rig::wall());
    for (const std::uint64_t budget : {45, 300}) {
        detail::CrowdState state(rig.world.snapshot(), {.work_per_tick = budget, .spacing = 0});
        for (int i = 0; i < 60; ++i) {
            detail::Agent& agent = state.agents.add();
            agent.space = &state.spaces.front();
            agent.view = {.position = {2.5 + i * 0.5, 4.5, 8.5}, .profile = &agent.space->profile()};
            agent.top_speed = 30;
            agent.arrival_distance = 1;
            agent.space->set_medium(agent, 0);
            state.agents.begin_journey(
                agent, {.target = Vec3{60.5 + i % 7, 4.5, 8.5}, .guide = i % 2 == 0 ? Guide::path : Guide::flow_field});
            state.planner.ask_review(agent);
        }
        std::uint64_t most = 0;
        for (int tick = 0; tick < 400; ++tick) {
            if (tick % 10 == 0) rig.block({{80, 20, 1}, {81, 21, 2}});
            state.tick(rig.world.snapshot(), 0.1);
            most = std::max(most, state.work_done);
        }
        CHECK(most <= budget);
        CHECK(most > budget / 2);
        CHECK(std::ranges::all_of(state.agents.records(),
                                  [](const detail::Agent& agent) { return agent.view.arrived(); }));
    }
}

}  // namespace
}  // namespace nav::test
