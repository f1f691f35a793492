// Levels, which need is pursued, and the course of methods.

#include <fmt/format.h>

#include <set>

#include "needs/fixture.h"

namespace nav::test {
namespace {

const std::string brief_wait = "{ type = 'wait', seconds = 0.5 }";
const std::string vain_find = "{ type = 'find', where = { kind = 'unicorn' } }";

std::string need_of(std::string_view name, std::string_view keys, std::string_view actions,
                    std::string_view method_keys = "") {
    return fmt::format("[[need]]\nname = '{}'\n{}\n[[need.method]]\naction = [{}]\n{}\n", name, keys, actions,
                       method_keys);
}

TEST_CASE("a level moves by its rate and a seeded factor from 0.75 to 1.25, for each agent apart") {
    const auto levels = [](std::uint64_t seed) {
        NeedsFixture fixture("need = [{ name = 'up', max = 1e4, rate = 4 }]", {}, {.seed = seed});
        const AgentId first = fixture.spawn();
        const AgentId second = fixture.spawn({2, 4, 9});
        std::vector<double> steps;
        for (int tick = 0; tick < 400; ++tick) {
            const double before = fixture.view(first).needs[0].level;
            fixture.tick();
            steps.push_back(fixture.view(first).needs[0].level - before);
        }
        CHECK(fixture.view(first).needs[0].level == Approx(400).epsilon(0.03));
        CHECK(fixture.view(first).needs[0].level != fixture.view(second).needs[0].level);
        return steps;
    };
    const std::vector<double> steps = levels(1);
    CHECK(std::ranges::min(steps) == Approx(0.76).margin(0.01));
    CHECK(std::ranges::max(steps) == Approx(1.24).margin(0.01));
    CHECK(levels(1) == steps);
    CHECK(levels(2) != steps);
}

TEST_CASE("levels stay in range, can be set, and give their weight by the curve") {
    NeedsFixture fixture(R"(need = [
        { name = 'fuel', min = -10, max = 10, start = 4, rate = -1000, curve = [[-5, 1], [0, 0.2], [8, 0.6]] },
        { name = 'plain', rate = 1000 }])");
    const AgentId agent = fixture.spawn();
    const NeedState& fuel = fixture.view(agent).needs[0];
    CHECK(fuel.level == 4);
    for (const auto& [level, weight] : {std::pair(-7.0, 1.0), {-2.5, 0.6}, {0, 0.2}, {4, 0.4}, {8, 0.6}, {99, 0.6}}) {
        REQUIRE(fixture.runner->set_level(agent, "fuel", level));
        CHECK(fuel.weight == Approx(weight));
    }
    CHECK(fuel.level == 10);
    fixture.tick();
    CHECK(fuel.level == -10);
    CHECK(fixture.view(agent).needs[1].level == 100);
    CHECK(fixture.view(agent).needs[1].weight == 1);
    CHECK(fixture.runner->set_level(agent, "feul", 1).error().message ==
          "there is no need 'feul'; did you mean 'fuel'?");
    CHECK_FALSE(fixture.runner->set_level(agent, "fuel", std::nan("")));
}

TEST_CASE("the need with the highest weight is pursued once that is above 15%") {
    NeedsFixture fixture(need_of("a", "start = 15", brief_wait) + need_of("b", "start = 15", brief_wait));
    const AgentId agent = fixture.spawn();
    fixture.tick(3);
    CHECK(fixture.event_log.empty());
    CHECK_FALSE(fixture.view(agent).need);
    REQUIRE(fixture.runner->set_level(agent, "a", 15.01));
    REQUIRE(fixture.runner->set_level(agent, "b", 15.02));
    fixture.tick();
    CHECK(fixture.view(agent).need == 1U);
}

TEST_CASE("a method's effects come after its last action, and the view follows its course") {
    NeedsFixture fixture(need_of("n", "start = 50", brief_wait + "," + brief_wait,
                                 "effect = [{ change = -45 }, { need = 'other', change = 7 }]") +
                         "[[need]]\nname = 'other'");
    const NeedsView& view = fixture.view(fixture.spawn());
    fixture.tick(4);
    CHECK(view.needs[0].level == 50);
    CHECK(view.method == 0U);
    CHECK(view.action == 1U);
    CHECK(view.needs[0].methods[0].actions == std::vector{NeedOutcome::succeeded, NeedOutcome::running});
    fixture.tick();
    CHECK(view.needs[0].level == 5);
    CHECK(view.needs[1].level == 7);
    CHECK(view.needs[0].outcome == NeedOutcome::succeeded);
    fixture.tick(5);
    CHECK(fixture.event_log == EventLog{"n running", "n.0 running", "n.0.0 running", "n.0.0 succeeded", "n.0.1 running",
                                        "n.0.1 succeeded", "n.0 succeeded", "n succeeded"});
}

TEST_CASE("a failed action skips the rest, then come the next method and the next need") {
    NeedsFixture fixture(need_of("a", "start = 90", vain_find + "," + brief_wait, "effect = { change = -90 }") +
                         "[[need.method]]\nrequirement = { type = 'carrying' }\naction = " + brief_wait + "\n" +
                         need_of("b", "start = 20", brief_wait));
    const NeedsView& view = fixture.view(fixture.spawn());
    fixture.tick(2);
    CHECK(fixture.event_log == EventLog{"a running", "a.0 running", "a.0.0 running", "a.0.0 failed", "a.0 failed",
                                        "a.1 failed", "a failed", "b running", "b.0 running", "b.0.0 running"});
    CHECK(fixture.reason == "the requirement 'carrying' is not met");
    CHECK(view.needs[0].level == 90);
    CHECK(view.needs[0].methods[0].actions == std::vector{NeedOutcome::failed, NeedOutcome::untried});
}

TEST_CASE("a method's requirements are checked on entry only") {
    NeedsFixture fixture(one_method(brief_wait, "{ type = 'level', at_most = 10 }"));
    const AgentId agent = fixture.spawn();
    fixture.tick();
    REQUIRE(fixture.runner->set_level(agent, "n", 11));
    fixture.tick(3);
    CHECK(fixture.count_logged("n succeeded") == 1);
    CHECK(fixture.count_logged("n failed") == 1);
}

TEST_CASE("an action's requirements hold back its completion, until they are met or it times out") {
    NeedsFixture fixture(
        one_method("{ type = 'wait', seconds = 0.5, timeout = 3, requirement = { type = 'level', at_least = 9 } }"));
    const AgentId agent = fixture.spawn();
    fixture.tick(2);
    CHECK_FALSE(fixture.view(agent).held_back);
    fixture.tick(10);
    CHECK(fixture.view(agent).held_back);
    CHECK(fixture.event_log.back() == "n.0.0 running");
    const bool met = GENERATE(true, false);
    if (met) REQUIRE(fixture.runner->set_level(agent, "n", 9));
    fixture.tick();
    CHECK(fixture.event_log.back() == (met ? "n succeeded" : "n failed"));
    CHECK(fixture.reason == (met ? "" : "it timed out; the requirement 'level' is not met"));
}

TEST_CASE("a failed need waits for its retry") {
    NeedsFixture fixture(need_of("n", "start = 90\nretry = 2", vain_find));
    fixture.spawn();
    fixture.tick(8);
    CHECK(fixture.count_logged("n failed") == 1);
    fixture.tick();
    CHECK(fixture.count_logged("n failed") == 2);
}

TEST_CASE("needs that keep failing neither starve a lesser one nor are starved by it") {
    const std::string slow_failure = brief_wait + "," + vain_find;
    NeedsFixture fixture(need_of("a", "start = 90\nretry = 0", slow_failure) +
                         need_of("b", "start = 80\nretry = 0", slow_failure) +
                         need_of("c", "start = 20", brief_wait, "interruptible = true"));
    fixture.spawn();
    fixture.tick(45);
    CHECK(fixture.count_logged("a failed") == 5);
    CHECK(fixture.count_logged("b failed") == 5);
    CHECK(fixture.count_logged("c succeeded") == 5);
}

TEST_CASE("only an interruptible method gives way, and only to a need that weighs clearly more") {
    const bool interruptible = GENERATE(true, false);
    NeedsFixture fixture(
        need_of("a", "start = 50", "{ type = 'wait', seconds = 9 }", fmt::format("interruptible = {}", interruptible)) +
        need_of("b", "", brief_wait));
    const AgentId agent = fixture.spawn();
    fixture.tick();
    REQUIRE(fixture.runner->set_level(agent, "b", 59));
    fixture.tick();
    CHECK(fixture.view(agent).need == 0U);
    REQUIRE(fixture.runner->set_level(agent, "b", 61));
    fixture.tick();
    CHECK(fixture.view(agent).need == (interruptible ? 1U : 0U));
    CHECK(fixture.count_logged("a.0.0 cancelled") == (interruptible ? 1 : 0));
}

TEST_CASE("an iterator chooses the order of methods") {
    NeedTypes types;
    types.iterators["from"] = [](const Properties& parameters) -> Result<MethodIterator> {
        return MethodIterator(
            [first = static_cast<std::size_t>(std::get<double>(parameters.at("first")))](NeedContext&, const Need&) {
                return std::vector<std::size_t>{7, first, first, 0};
            });
    };
    const auto order = [&](const std::string& iterator, const std::string& action, int ticks) {
        std::string text = "[[need]]\nname = 'n'\nstart = 90\nretry = 0\n" + iterator;
        for (int method = 0; method < 3; ++method) text += "\n[[need.method]]\naction = " + action;
        NeedsFixture fixture(text, types);
        fixture.spawn();
        fixture.tick(ticks);
        std::string methods;
        for (const std::string& line : fixture.event_log) {
            if (line.substr(3) == " running") methods += line[2];
        }
        return methods;
    };
    const std::string instant = "{ type = 'wait', seconds = 0 }";
    CHECK(order("", vain_find, 2) == "012012");
    CHECK(order("iterator = 'in_order'", instant, 3) == "000");
    CHECK(order("iterator = 'in_turn'", instant, 5) == "01201");
    CHECK(order("iterator = { type = 'from', first = 2 }", vain_find, 2) == "2020");

    const std::string shuffled = order("iterator = 'random'", vain_find, 60);
    std::set<std::string> orders;
    for (std::size_t at = 0; at < shuffled.size(); at += 3) orders.insert(shuffled.substr(at, 3));
    CHECK(orders == std::set<std::string>{"012", "021", "102", "120", "201", "210"});
}

TEST_CASE("a runner refuses what makes no sense") {
    NeedsFixture fixture(one_method(brief_wait));
    const AgentId agent = fixture.spawn();
    CHECK_FALSE(NeedRunner::create(fixture.world, fixture.crowd, {.work_per_tick = 0}));
    CHECK_FALSE(fixture.runner->add(agent, fixture.needs));
    CHECK_FALSE(fixture.runner->add(99, fixture.needs));
    CHECK_FALSE(fixture.runner->add(unwrap(fixture.crowd.add({})), fixture.needs, {.snap = -1}));
    CHECK_FALSE(fixture.runner->tick(-1));
    CHECK_FALSE(fixture.runner->tick(Bounds::infinity));
    CHECK_FALSE(fixture.runner->remove(99));
    CHECK_FALSE(fixture.runner->interrupt(99));
    CHECK(fixture.runner->agent(99) == nullptr);
}

}  // namespace
}  // namespace nav::test
