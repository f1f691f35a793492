// What format 2 added means, for ever: walkers, leaps, pieces and saves. Expected values may be added here, but not
// changed.

#include "base/failure.h"
#include "nav/agents.h"
#include "nav/cells.h"
#include "nav/entities.h"
#include "nav/inspect.h"
#include "nav/needs.h"
#include "platform/files.h"
#include "support/catch.h"
#include "support/files.h"

namespace nav::test {
namespace {

using detail::unwrap;

std::filesystem::path outpost_dir() {
    return source_dir() / "testdata/compat/format-2/outpost";
}

World opened_outpost() {
    return unwrap(World::open(outpost_dir() / "world", {.agents = {"guard", "gargoyle"}}));
}

/// Returns the actions of a path, which must be found and keep its promises.
std::vector<std::string> actions_between(const Snapshot& world, const Vec3& from, const Vec3& to) {
    const Path path = unwrap(Query().find_path(world, from, to));
    REQUIRE(path.status == PathStatus::found);
    CHECK(!unwrap(verify(world, path)));
    std::vector<std::string> actions;
    actions.reserve(path.transitions.size());
    for (const PathTransition& step : path.transitions) actions.push_back(step.action);
    return actions;
}

TEST_CASE("the walkers of format 2 have their limits, their leaps and their drawbridge") {
    using Actions = std::vector<std::string>;
    World world = opened_outpost();
    const Walking walk = world.snapshot().agent().walk.value();
    CHECK(std::array{walk.height, walk.step, walk.slope, walk.drop, walk.jump} == std::array{1.8, 0.4, 40.0, 3.0, 2.0});
    CHECK(actions_between(world.snapshot(), {4, 0, 17}, {18, 3, 2}) == Actions{"jump"});
    CHECK(actions_between(world.snapshot(), {18, 3, 2}, {22, 0, 2}) == Actions{"drop"});
    CHECK(actions_between(world.snapshot(), {20, 0, 10}, {42, 0, 10}).empty());

    unwrap(world.edit([](Edit& edit) { edit.set_piece("drawbridge", false); }));
    CHECK(unwrap(Query().find_path(world.snapshot(), {20, 0, 10}, {42, 0, 10})).status == PathStatus::unreachable);
    CHECK(actions_between(unwrap(world.snapshot().for_agent("gargoyle")), {20, 0, 10}, {42, 0, 10}) ==
          Actions{"take_off", "land"});
}

TEST_CASE("the saves of format 2 restore, and their agents finish what they had begun") {
    const auto saved = [](const char* name) { return detail::read_file(outpost_dir() / "saves" / name); };
    World world = opened_outpost();
    CHECK(unwrap(world.restore(saved("world.save"))).misfits.empty());
    const Snapshot restored = world.snapshot();
    CHECK_FALSE(list_pieces(restored).at(0).present);
    CHECK(list_obstacles(restored).at(0).obstacle == Obstacle::box({{8, 0, 16}, {9, 2, 18}}));
    CHECK(list_modifiers(restored).at(0).modifier == Modifier{{{2, 0, 9}, {4, 1, 11}}, 3, "mud"});
    CHECK(actions_between(restored, {18, 0, 6}, {18, 3, 2}) == std::vector<std::string>{"climb"});
    CHECK(list_entities(restored).at(0)->holder == 1);

    Crowd crowd = unwrap(Crowd::create(restored));
    unwrap(crowd.restore(restored, saved("crowd.save")));
    NeedRunner runner = unwrap(NeedRunner::create(world, crowd));
    const NeedSet errand = unwrap(NeedSet::read(outpost_dir() / "source/errand.toml"));
    unwrap(runner.restore(saved("needs.save"), {&errand, 1}));
    constexpr AgentId guard = 1;
    constexpr AgentId gargoyle = 2;
    CHECK(distance(crowd.agent(guard)->position, {6.839, 0, 15.094}) < 0.001);
    CHECK(distance(crowd.agent(gargoyle)->position, {11.156, 0, 11.373}) < 0.001);
    for (int tick = 0; tick < 600; ++tick) {
        unwrap(runner.tick(0.05));
        unwrap(crowd.tick(world.snapshot(), 0.05));
        if (const Instruction* action = crowd.agent(gargoyle)->action) crowd.complete(Instruction(*action));
    }
    CHECK(runner.agent(guard)->carried.has_value());
    CHECK(distance(crowd.agent(guard)->position, {4, 0, 17}) < 1);
    CHECK(distance(crowd.agent(gargoyle)->position, {42, 0, 10}) < 1);
}

}  // namespace
}  // namespace nav::test
