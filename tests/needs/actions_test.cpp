// The built-in actions and requirements, and custom ones.

#include <fmt/format.h>

#include "needs/fixture.h"

namespace nav::test {
namespace {

const std::string find_box = "{ type = 'find', where = { kind = 'box' } },";

TEST_CASE("find takes the nearest by path, and skips what is in use") {
    NeedsFixture fixture(one_method(find_box + "{ type = 'wait', seconds = 9 }"));
    const EntityId behind_wall = fixture.put("box", {10, 4, 2});
    const EntityId in_the_open = fixture.put("box", {2, 4, 10});
    const AgentId first = fixture.spawn({6, 4, 2});
    fixture.tick();
    CHECK(fixture.view(first).item == in_the_open);
    CHECK(fixture.entity(in_the_open).holder == 0);

    // The game reserves with the same holder number as the agent.
    const AgentId second = fixture.spawn({6, 2, 2});
    REQUIRE(fixture.world.edit([&](Edit& edit) { edit.reserve(in_the_open, second); }));
    fixture.tick();
    CHECK(fixture.view(second).item == behind_wall);
}

TEST_CASE("find keeps within max_cost") {
    NeedsFixture fixture(one_method("{ type = 'find', where = { kind = 'box' }, max_cost = 10 }"));
    fixture.put("box", {10, 4, 2});
    fixture.spawn({6, 4, 2});
    fixture.tick();
    CHECK(fixture.reason == "no free match can be reached");
}

TEST_CASE("searches share a tick's work in turn, and one that is too long still gets an answer") {
    NeedsFixture fixture(one_method(find_box), {}, {.work_per_tick = 1});
    fixture.put("box", {10, 4, 2});
    const std::vector<AgentId> agents{fixture.spawn({6, 4, 2}), fixture.spawn({3, 4, 2}), fixture.spawn({3, 4, 5})};
    for (std::size_t tick = 0; tick < 7; ++tick) {
        fixture.tick();
        CHECK(fixture.count_logged("n succeeded") == tick + 1);
        CHECK(fixture.view(agents[tick % 3]).needs[0].outcome == NeedOutcome::succeeded);
    }
}

TEST_CASE("an agent goes round a wall to its item, and uses it for a time") {
    NeedsFixture fixture(one_method(find_box + "{ type = 'go_to' }, { type = 'use', seconds = 1, consume = true }"));
    fixture.put("box", {12, 4, 2});
    const AgentId agent = fixture.spawn();
    REQUIRE(fixture.run_until("n.0.2 running"));
    CHECK(distance(fixture.position(agent), {12, 4, 2}) <= 0.5 + 1e-9);
    fixture.tick(3);
    CHECK(fixture.all("box").size() == 1);
    fixture.tick();
    CHECK(fixture.event_log.back() == "n succeeded");
    CHECK(fixture.all("box").empty());
}

TEST_CASE("go_to follows a moving item only with re_aim") {
    const bool re_aim = GENERATE(true, false);
    NeedsFixture fixture(
        one_method(find_box + fmt::format("{{ type = 'go_to', offset = [0, 1, 0], re_aim = {} }}", re_aim)));
    const EntityId box = fixture.put("box", {2, 4, 14});
    const AgentId agent = fixture.spawn();
    fixture.tick(2);
    fixture.move(box, {14, 4, 14});
    REQUIRE(fixture.run_until("n succeeded"));
    CHECK(distance(fixture.position(agent), {re_aim ? 14.0 : 2.0, 5, 14}) <= 0.5 + 1e-9);
}

TEST_CASE("go_to fails, and leaves no journey, when the path or the item is gone or the game stops it") {
    NeedsFixture fixture(one_method(find_box + "{ type = 'go_to' }"));
    const EntityId box = fixture.put("box", {12, 4, 2});
    const AgentId agent = fixture.spawn();
    fixture.tick(2);
    const std::string reason = GENERATE("there is no path", "the item is gone", "the journey was stopped");
    if (reason == "there is no path") {
        REQUIRE(fixture.world.edit([](Edit& edit) { edit.block(Obstacle::box({{8, 0, 11}, {8, 8, 16}})); }));
    } else if (reason == "the item is gone") {
        fixture.remove(box);
    } else {
        REQUIRE(fixture.crowd.stop(fixture.crowd.agent(agent)->journey));
    }
    REQUIRE(fixture.run_until("n failed"));
    CHECK(fixture.reason == reason);
    CHECK(fixture.crowd.agent(agent)->state == JourneyState::idle);
}

TEST_CASE("a transition waits for the game") {
    NeedsFixture fixture(one_method("{ type = 'go_to', at = [14, 1, 6] }"));
    const AgentId agent = unwrap(fixture.crowd.add({.position = {2, 1, 6}, .speed = 4}));
    REQUIRE(fixture.runner->add(agent, fixture.needs, {.traveller = {.abilities = {"crawl"}}}));
    fixture.tick(40);
    CHECK(fixture.event_log.back() == "n.0.0 running");
    REQUIRE(fixture.crowd.agent(agent)->action != nullptr);
    REQUIRE(fixture.crowd.complete(Instruction(*fixture.crowd.agent(agent)->action)));
    CHECK(fixture.run_until("n succeeded"));
}

TEST_CASE("an item is carried out of the world and dropped into it") {
    NeedsFixture fixture(one_method(find_box + R"({ type = 'pick_up', requirement = { type = 'carrying' } },
        { type = 'go_to', at = [2, 4, 12] }, { type = 'drop', set = { kind = 'delivered' } })"));
    add(fixture.world, {.at = {3, 4, 2}, .properties = {{"kind", std::string("box")}, {"mass", 3.0}}});
    const AgentId agent = fixture.spawn();
    fixture.tick();
    CHECK(fixture.all("box").empty());
    CHECK(fixture.view(agent).carried);
    REQUIRE(fixture.run_until("n succeeded"));
    CHECK_FALSE(fixture.view(agent).carried);
    const std::vector<Entity> delivered = fixture.all("delivered");
    REQUIRE(delivered.size() == 1);
    CHECK(distance(delivered[0].at, {2, 4, 12}) <= 0.5 + 1e-9);
    CHECK(std::get<double>(delivered[0].properties.at("mass")) == 3);
}

TEST_CASE("handling an item fails with a reason") {
    const auto [actions, reason] = GENERATE(table<std::string, std::string>({
        {"{ type = 'use' }", "there is nothing to use"},
        {"{ type = 'drop' }", "the agent carries nothing"},
        {find_box + "{ type = 'use', reach = 0.5 }", "the item is out of reach"},
        {"{ type = 'find', where = { kind = 'charger' } }, { type = 'pick_up' }", "the item is out of reach"},
        {find_box + "{ type = 'pick_up' }," + find_box + "{ type = 'pick_up' }", "the agent already carries something"},
        {find_box + "{ type = 'pick_up' }, { type = 'use', consume = true }, { type = 'drop' }",
         "the agent carries nothing"},
        {find_box + "{ type = 'use', consume = true, requirement = { type = 'item' } }", "the item is gone"},
    }));
    NeedsFixture fixture(one_method(actions));
    fixture.put("box", {3, 4, 2});
    fixture.put("box", {2, 4, 3});
    fixture.spawn();
    fixture.tick();
    CHECK(fixture.reason == reason);
}

TEST_CASE("built-in requirements tell how things stand") {
    const auto [requirement, met] = GENERATE(table<std::string, bool>({
        {"type = 'level', at_least = 0, at_most = 0", true},
        {"type = 'level', need = 'n', at_least = 1", false},
        {"type = 'carrying'", false},
        {"type = 'carrying', not = true", true},
        {"type = 'exists', where = { kind = 'cat' }", true},
        {"type = 'exists', where = { kind = 'cat' }, free = true", false},
        {"type = 'exists', where = { kind = 'box' }, free = true", true},
        {"type = 'exists', where = { kind = 'dog' }", false},
        {"type = 'near', where = { kind = 'cat' }, distance = 7", true},
        {"type = 'near', where = { kind = 'cat' }, distance = 6.9", false},
        {"type = 'near', distance = 3", true},
        {"type = 'near', distance = 2.9", false},
        {"type = 'item', where = { mass = 3 }", true},
        {"type = 'item', where = { mass = 4 }", false},
        {"type = 'item', property = 'mass', at_least = 3", true},
        {"type = 'item', property = 'mass', at_most = 2", false},
        {"type = 'item', property = 'kind', at_least = 0", false},
    }));
    INFO(requirement);
    NeedsFixture fixture(
        one_method("{ type = 'find', where = { kind = 'box' }, in_use = true, requirement = {" + requirement + "} }"));
    add(fixture.world, {.at = {5, 4, 2}, .properties = {{"kind", std::string("box")}, {"mass", 3.0}}});
    const EntityId cat =
        add(fixture.world,
            {.at = {2, 4, 10}, .properties = {{"kind", std::string("cat")}}, .obstacle = Obstacle::sphere({}, 1)});
    REQUIRE(fixture.world.edit([&](Edit& edit) { edit.reserve(cat, 77); }));
    const AgentId agent = fixture.spawn();
    fixture.tick();
    CHECK(fixture.view(agent).held_back == !met);
    CHECK(fixture.count_logged("n succeeded") == (met ? 1 : 0));
}

/// An action that lasts a given number of ticks, and logs the calls that it gets.
class Countdown : public NeedAction {
public:
    Countdown(double ticks, EventLog& log) : left_(ticks), log_(log) {}

    NeedOutcome tick(NeedContext& context) override {
        log_.push_back(fmt::format("{} has {} after {}", context.agent(), left_, context.seconds()));
        return --left_ > 0 ? NeedOutcome::running : context.fail("boom");
    }
    void cancel(NeedContext& context) override { log_.push_back(fmt::format("{} cancelled", context.agent())); }

private:
    double left_;
    EventLog& log_;
};

TEST_CASE("a custom action has parameters and state for each agent, and is cancelled only while it runs") {
    EventLog log;
    NeedTypes types;
    types.actions["countdown"] = [&](const Properties& parameters) -> Result<std::unique_ptr<NeedAction>> {
        CHECK(parameters == Properties{{"ticks", 2.0}});
        return {std::make_unique<Countdown>(std::get<double>(parameters.at("ticks")), log)};
    };
    NeedsFixture fixture(one_method("{ type = 'countdown', ticks = 2, timeout = 9 }"), types);
    const AgentId first = fixture.spawn();
    fixture.tick();
    const AgentId second = fixture.spawn({2, 4, 9});
    fixture.tick();
    CHECK(fixture.reason == "boom");
    CHECK(fixture.runner->interrupt(second));
    fixture.tick();
    fixture.runner.reset();
    CHECK(log == EventLog{fmt::format("{} has 2 after 0", first), fmt::format("{} has 1 after 0.25", first),
                          fmt::format("{} has 2 after 0", second), fmt::format("{} cancelled", second),
                          fmt::format("{} has 2 after 0", second), fmt::format("{} cancelled", second)});
    CHECK(fixture.count_logged("n cancelled") == 1);
}

TEST_CASE("a custom requirement has parameters, and cannot pull the runner from under itself") {
    NeedRunner* runner = nullptr;
    NeedTypes types;
    types.requirements["is"] = [&](const Properties& parameters) -> Result<NeedRequirement> {
        CHECK(parameters.size() == 1);
        return NeedRequirement([&, value = std::get<bool>(parameters.at("value"))](const NeedContext& context) {
            CHECK_FALSE(runner->remove(context.agent()));
            CHECK_FALSE(runner->interrupt(context.agent()));
            CHECK_FALSE(runner->tick(1));
            return value;
        });
    };
    NeedsFixture fixture(one_method("{ type = 'wait', seconds = 0 }",
                                    "{ type = 'is', value = true }, { type = 'is', value = true, not = true }"),
                         types);
    runner = &*fixture.runner;
    fixture.spawn();
    fixture.tick();
    CHECK(fixture.reason == "the requirement not 'is' is not met");
}

}  // namespace
}  // namespace nav::test
