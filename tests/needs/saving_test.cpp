#include "base/failure.h"
#include "needs/fixture.h"

namespace nav::test {
namespace {

using detail::unwrap;

constexpr std::string_view errands = R"([[need]]
name = "n"
start = 100
curve = [[0, 1]]
retry = 1
iterator = "random"
[[need.method]]
name = "charge"
action = [{ type = 'find', where = { kind = 'charger' }, keep_in_use = true }, { type = 'go_to' },
           { type = 'use', seconds = 1.5 }, { type = 'count' }]
[[need.method]]
name = "fetch"
action = [{ type = 'find', where = { kind = 'crate' }, keep_in_use = true }, { type = 'go_to' }, { type = 'pick_up' },
           { type = 'go_to', at = [2, 4, 2] }, { type = 'drop' }]
)";

struct CountToFive : NeedAction {
    NeedOutcome tick(NeedContext& /*context*/) override {
        return ++count < 5 ? NeedOutcome::running : NeedOutcome::succeeded;
    }
    [[nodiscard]] Properties save_progress() const override { return {{"count", count}}; }
    void restore_progress(const Properties& progress) override { count = std::get<double>(progress.at("count")); }

    double count = 0;
};

NeedTypes counting() {
    NeedTypes types;
    types.actions["count"] = [](const Properties&) -> Result<std::unique_ptr<NeedAction>> {
        return {std::make_unique<CountToFive>()};
    };
    return types;
}

TEST_CASE("needs that are restored in a new world go on as an unbroken run does") {
    NeedsFixture unbroken(errands, counting(), {.seed = 5, .work_per_tick = 60});
    auto broken = std::make_unique<NeedsFixture>(errands, counting(), NeedOptions{.seed = 5, .work_per_tick = 60});
    for (NeedsFixture* fixture : {&unbroken, broken.get()}) {
        for (const double z : {2, 5, 8, 11}) fixture->spawn({2, 4, z});
        for (const double x : {12, 20}) fixture->put("crate", {x, 4, 4});
    }
    for (int round = 0; round < 40; ++round) {
        CAPTURE(round);
        const auto world = unwrap(broken->world.save());
        const auto crowd = unwrap(broken->crowd.save(broken->world.snapshot()));
        const auto needs = unwrap(broken->runner->save({&broken->needs, 1}));
        const EventLog log = broken->event_log;
        broken = std::make_unique<NeedsFixture>(errands, counting());
        unwrap(broken->world.restore(world));
        unwrap(broken->crowd.restore(broken->world.snapshot(), crowd));
        unwrap(broken->runner->restore(needs, {&broken->needs, 1}));
        broken->event_log = log;
        unbroken.tick(3);
        broken->tick(3);
        REQUIRE(broken->event_log == unbroken.event_log);
        for (const AgentId agent : {1, 2, 3, 4}) {
            REQUIRE(broken->position(agent) == unbroken.position(agent));
            REQUIRE(broken->view(agent).carried == unbroken.view(agent).carried);
        }
    }

    CHECK(unbroken.count_logged("n.0 succeeded") > 1);
    CHECK(unbroken.count_logged("n.1 succeeded") > 1);
}

TEST_CASE("needs are restored only with the sets that they were saved with") {
    NeedsFixture fixture(errands, counting());
    const AgentId agent = fixture.spawn();
    fixture.tick();
    const NeedSet other = unwrap(read_needs(one_method("{ type = 'wait', seconds = 1 }")));
    CHECK_FALSE(fixture.runner->save({&other, 1}));
    const auto saved = unwrap(fixture.runner->save({&fixture.needs, 1}));
    CHECK(fixture.runner->restore(saved, {&other, 1}).error().code == ErrorCode::incompatible);
    CHECK(fixture.runner->restore(saved, {}).error().code == ErrorCode::invalid_argument);
    CHECK(fixture.view(agent).need == 0U);
}

}  // namespace
}  // namespace nav::test
