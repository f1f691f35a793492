#include <fmt/format.h>

#include <map>

#include "needs/fixture.h"

namespace nav::test {
namespace {

const std::string keep_charger = "{ type = 'find', where = { kind = 'charger' }, keep_in_use = true },";
const std::string long_wait = "{ type = 'wait', seconds = 5 }";

TEST_CASE("an item is in use for one action, or is kept until the method ends") {
    const auto [find, wait, holders] = GENERATE(table<std::string, std::string, std::string>({
        {"", "", "0000"},
        {", in_use = true", "", "0000"},
        {"", ", in_use = true", "0100"},
        {"", ", keep_in_use = true", "0110"},
        {", keep_in_use = true", ", in_use = true", "1110"},
    }));
    NeedsFixture fixture(one_method(fmt::format(R"({{ type = 'find', where = {{ kind = 'charger' }}{} }},
        {{ type = 'wait', seconds = 0.25 }}, {{ type = 'wait', seconds = 0.25{} }}, {{ type = 'wait', seconds = 0.25 }})",
                                                find, wait)),
                         {}, {.holder_base = 500});
    const AgentId agent = fixture.spawn();
    std::string seen;
    for (int tick = 0; tick < 4; ++tick) {
        fixture.tick();
        const std::uint64_t holder = fixture.entity(1).holder;
        seen += holder == 500 + agent ? "1" : std::to_string(holder);
    }
    CHECK(seen == holders);
}

TEST_CASE("two agents never get the same item, even in one tick") {
    NeedsFixture fixture(one_method(keep_charger + long_wait));
    const std::vector<AgentId> agents{fixture.spawn({2, 4, 2}), fixture.spawn({2, 4, 5}), fixture.spawn({2, 4, 8})};
    fixture.tick();
    CHECK(fixture.entity(1).holder == agents[0]);
    CHECK(fixture.entity(2).holder == agents[1]);
    CHECK(fixture.view(agents[2]).needs[0].outcome == NeedOutcome::failed);
}

TEST_CASE("of two agents that found one item without reserving it, only one gets to use it") {
    NeedsFixture fixture(
        one_method(R"({ type = 'find', where = { kind = 'charger' } }, { type = 'wait', seconds = 0.25 },
        { type = 'use', seconds = 5, reach = 99, in_use = true })"));
    const AgentId first = fixture.spawn();
    const AgentId second = fixture.spawn({2, 4, 5});
    fixture.tick(2);
    CHECK(fixture.entity(1).holder == first);
    CHECK(fixture.view(second).needs[0].outcome == NeedOutcome::failed);
}

TEST_CASE("a sublevel that returns between two ticks brings an item that its old holder no longer has") {
    NeedsFixture fixture(one_method(keep_charger + long_wait));
    const AgentId early = unwrap(fixture.crowd.add({.position = {2, 4, 5}}));
    const AgentId holder = fixture.spawn();
    fixture.tick();
    REQUIRE(fixture.entity(1).holder == holder);
    REQUIRE(fixture.world.unload({"east"}));
    REQUIRE(fixture.world.load({"east"}));
    const bool contested = GENERATE(true, false);
    if (contested) REQUIRE(fixture.runner->add(early, fixture.needs));
    fixture.tick();
    CHECK(fixture.view(holder).needs[0].outcome == NeedOutcome::failed);
    CHECK(fixture.reason == "an item that was in use is lost");
    CHECK(fixture.entity(1).holder == (contested ? early : 0));
}

TEST_CASE("however a method is cut short, nothing stays reserved and what it picked up is dropped") {
    NeedsFixture fixture(
        one_method("{ type = 'find', where = { kind = 'box' }, keep_in_use = true }, { type = 'pick_up' }," +
                   keep_charger + keep_charger + "{ type = 'go_to', timeout = 1 }"));
    fixture.put("box", {17, 4, 2}, "east");
    const AgentId agent = fixture.spawn({15, 4, 2});
    fixture.tick();
    REQUIRE(fixture.all("box").empty());
    REQUIRE(fixture.entity(1).holder == agent);
    REQUIRE(fixture.entity(2).holder == agent);

    const std::string how = GENERATE("time", "item", "unload", "interrupt", "remove", "crowd", "destroy", "assign");
    INFO(how);
    if (how == "item") fixture.remove(2);
    if (how == "unload") REQUIRE(fixture.world.unload({"east"}));
    if (how == "interrupt") REQUIRE(fixture.runner->interrupt(agent));
    if (how == "remove") REQUIRE(fixture.runner->remove(agent));
    if (how == "crowd") REQUIRE(fixture.crowd.remove(agent));
    if (how == "destroy") fixture.runner.reset();
    if (how == "assign") *fixture.runner = unwrap(NeedRunner::create(fixture.world, fixture.crowd));
    if (how == "time" || how == "item" || how == "unload" || how == "crowd") fixture.tick(4);

    for (const Entity& charger : fixture.all("charger")) CHECK(charger.holder == 0);
    const std::vector<Entity> boxes = fixture.all("box");
    REQUIRE(boxes.size() == 1);
    CHECK(boxes[0].holder == 0);
    CHECK(boxes[0].sublevel.empty());
    if (how != "crowd") CHECK(fixture.crowd.agent(agent)->state == JourneyState::idle);
}

TEST_CASE("what an earlier method picked up is kept through a failure, and dropped when the agent goes") {
    NeedsFixture fixture(one_method("{ type = 'find', where = { kind = 'box' } }, { type = 'pick_up' }"));
    fixture.put("box", {3, 4, 2});
    const AgentId agent = fixture.spawn();
    fixture.tick(2);
    CHECK(fixture.event_log.back() == "n failed");
    CHECK(fixture.view(agent).carried);
    REQUIRE(fixture.runner->remove(agent));
    CHECK(fixture.all("box").size() == 1);
}

constexpr std::string_view busy_needs = R"(
    [[need]]
    name = "charge"
    rate = 20
    retry = 0.5
    [[need.method]]
    action = [{ type = "find", where = { kind = "charger" }, keep_in_use = true }, { type = "go_to", distance = 2 },
              { type = "use", seconds = 1 }]
    effect = { change = -100 }
    [[need]]
    name = "haul"
    start = 40
    iterator = "random"
    [[need.method]]
    interruptible = true
    action = [{ type = "find", where = { kind = "box" }, keep_in_use = true }, { type = "go_to", distance = 2 },
              { type = "pick_up" }]
    [[need.method]]
    interruptible = true
    requirement = { type = "carrying" }
    action = [{ type = "go_to", at = [13, 4, 14], distance = 3 }, { type = "drop" }])";

/// Agents at work while the game removes, unloads and interrupts at random.
class Upheaval {
public:
    explicit Upheaval(std::uint64_t seed) : fixture(busy_needs, {}, {.seed = seed}), random_(seed) {
        for (int count = 0; count < 4; ++count) {
            agents_.push_back(fixture.spawn(somewhere()));
            fixture.put("box", somewhere());
        }
    }

    void disturb() {
        AgentId& agent = agents_[random_.below(agents_.size())];
        const std::size_t what = random_.below(40);
        if (what == 0 || what == 1) unwrap(fixture.world.unload({"east"}));
        if (what >= 1 && what <= 6) unwrap(fixture.world.load({"east"}));
        if (what == 7) fixture.runner->interrupt(agent);
        if (what == 8) fixture.runner->remove(agent);
        if (what == 8 || what == 9) {
            fixture.crowd.remove(agent);
            agent = fixture.spawn(somewhere());
        }
        if (const std::vector<Entity> boxes = fixture.all("box"); what >= 10 && what <= 12 && !boxes.empty()) {
            fixture.remove(boxes[random_.below(boxes.size())].id);
            fixture.put("box", somewhere());
        }
    }

    /// In these needs an agent keeps exactly the item that it has found.
    void check() const {
        std::map<EntityId, std::uint64_t> claimed;
        std::size_t boxes = fixture.all("box").size();
        for (const AgentId agent : agents_) {
            const NeedsView& view = fixture.view(agent);
            if (view.item != 0) REQUIRE(claimed.emplace(view.item, agent).second);
            boxes += view.carried ? 1 : 0;
        }
        REQUIRE(reserved() == claimed);
        REQUIRE(boxes == 4);
    }

    [[nodiscard]] std::map<EntityId, std::uint64_t> reserved() const {
        const Snapshot now = fixture.world.snapshot();
        std::map<EntityId, std::uint64_t> holders;
        for (const Entity* entity : list_entities(now)) {
            if (entity->holder != 0) holders[entity->id] = entity->holder;
        }
        return holders;
    }

    NeedsFixture fixture;

private:
    Vec3 somewhere() { return random_.point_in({{10, 1, 1}, {15, 7, 15}}); }

    Random random_;
    std::vector<AgentId> agents_;
};

EventLog survive_upheaval(std::uint64_t seed) {
    INFO("seed " << seed);
    Upheaval run(seed);
    for (int tick = 0; tick < 300; ++tick) {
        run.disturb();
        run.fixture.tick();
        run.check();
    }
    run.fixture.runner.reset();
    CHECK(run.reserved().empty());
    CHECK(run.fixture.all("box").size() == 4);
    for (const char* line : {"charge succeeded", "charge.0.1 failed", "haul.1 succeeded", "haul cancelled"})
        CHECK(run.fixture.count_logged(line) > 0);
    return run.fixture.event_log;
}

TEST_CASE("under random removals and unloads, exactly the items at hand are reserved and none is lost") {
    for (std::uint64_t seed = 1; seed <= (sanitized() ? 2U : 12U); ++seed) survive_upheaval(seed);
}

TEST_CASE("the same seed and calls give the same events") {
    const EventLog first = survive_upheaval(1);
    CHECK(survive_upheaval(1) == first);
}

}  // namespace
}  // namespace nav::test
