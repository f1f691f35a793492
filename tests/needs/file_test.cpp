#include "authoring/bake/world_baker.h"
#include "authoring/import/properties.h"
#include "authoring/manifest/manifest.h"
#include "authoring/text/properties.h"
#include "needs/fixture.h"

namespace nav::test {
namespace {

TEST_CASE("a mistake in a needs file is reported with its line and a suggestion") {
    NeedTypes types;
    types.actions["dance"] = [](const Properties&) -> Result<std::unique_ptr<NeedAction>> { return Error{"no music"}; };
    const std::string need = "[[need]]\nname = 'hunger'\n";
    const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
        {"# nothing", ":1: there is no [[need]] in the file"},
        {"[[needs]]", ":1: unknown key 'needs'; did you mean 'need'?"},
        {need + need, ":4: there is already a need 'hunger'"},
        {need + "max = 0", ":3: 'max', 0, must be above 'min', 0"},
        {need + "start = 101", ":3: the level 101 is outside the need's range, 0 to 100"},
        {need + "curve = [0, 1]", ":3: 'curve' must be a list of [level, weight]"},
        {need + "curve = []", ":3: 'curve' must be a list of [level, weight]"},
        {need + "curve = [[0, 50]]", ":3: a weight must be from 0 to 1, not 50"},
        {need + "curve = [[5, 0], [5, 1]]", ":3: a curve's levels must rise"},
        {need + "iterator = 'randon'", ":3: unknown iterator type 'randon'; did you mean 'random'?"},
        {need + "[[need.method]]", ":3: a method needs at least one 'action'"},
        {one_method("{ type = 'goto' }"), ":6: unknown action type 'goto'; did you mean 'go_to'?"},
        {one_method("{ type = 'danse' }"), ":6: unknown action type 'danse'; did you mean 'dance'?"},
        {one_method("{ type = 'xyzzy' }"), ":6: unknown action type 'xyzzy'; the types are 'drop', 'find'"},
        {one_method("{ type = 'dance' }"), ":6: 'dance': no music"},
        {one_method("{ type = 'wait', second = 1 }"), ":6: unknown key 'second' in 'action'; did you mean 'seconds'?"},
        {one_method("{ type = 'wait', seconds = -1 }"), ":6: 'seconds' must be 0 or more"},
        {one_method("{ type = 'go_to' }"), ":6: this 'go_to' has no item; put a 'find' before it"},
        {one_method("{ type = 'find', where = 'box' }"), ":6: 'where' must be a table"},
        {one_method("", "{ type = 'exist' }"), ":7: unknown requirement type 'exist'; did you mean 'exists'?"},
        {one_method("", "{ type = 'item' }"), ":7: there is no item here"},
        {one_method("", "{ type = 'level' }"), ":7: a 'level' needs 'at_least' or 'at_most'"},
        {one_method("", "{ type = 'level', at_least = 2, at_most = 1 }"), ":7: 'at_most' is below 'at_least'"},
        {one_method("", "{ type = 'near', distance = 1, free = true }"), ":7: 'requirement' needs 'where'"},
        {one_method("{ type = 'wait' }"), ":6: 'action' needs 'seconds'"},
        {one_method("{ type = 'drop', xyzzy = 1 }"),
         ":6: unknown key 'xyzzy' in 'action'; the keys here are 'type', 'set'"},
        {need + "[[need.method]]\naction = { type = 'drop' }\neffect = { need = 'hungr', change = 1 }",
         ":5: there is no need 'hungr'; did you mean 'hunger'?"},
    }));
    const Result<NeedSet> read = read_needs(text, types);
    REQUIRE_FALSE(read);
    INFO(read.error().message);
    CHECK(read.error().message.find("needs.toml" + message) != std::string::npos);
}

TEST_CASE("a custom type may not hide a built-in one") {
    NeedTypes types;
    types.actions["wait"] = [](const Properties&) -> Result<std::unique_ptr<NeedAction>> { return Error{}; };
    CHECK(read_needs("", types).error().message == "the action 'wait' is built in; give yours another name");
}

TEST_CASE("an editor can open any TOML file, even one that is no valid needs file") {
    const TempDir folder;
    CHECK(check_needs_syntax(folder.write("unfinished.toml", "[[need]]")));
    const Result<> broken = check_needs_syntax(folder.write("broken.toml", "[[need]]\nname = hunger"));
    REQUIRE_FALSE(broken);
    CHECK(broken.error().code == ErrorCode::invalid_input);
    CHECK(broken.error().message.find("broken.toml:2") != std::string::npos);
    CHECK(check_needs_syntax(folder / "absent.toml").error().code == ErrorCode::file_missing);
}

TEST_CASE("the schema is JSON with the reader's keys, defaults and built-in types") {
    const std::string json = needs_schema_json();
    CHECK(detail::properties_of_json(json).at("least_weight") == PropertyValue(0.15));
    CHECK(json.find(R"({"name":"max","form":"number","fallback":100,)") != std::string::npos);
    CHECK(json.find(R"({"name":"wait","keys":[{"name":"seconds","form":"amount",)") != std::string::npos);
    CHECK(json.find(R"("iterators":["in_order","random","in_turn"])") != std::string::npos);
}

TEST_CASE("properties from TOML equal those from JSON") {
    const TempDir folder;
    const auto file = folder.write("p.toml", R"(
        text = "a"
        flag = true
        whole = -9007199254740992
        large = 9007199254740993
        nested = { b = [1.0, 2, 1e30, 0.1, "q\"\u2028"], a = {}, B = false })");
    CHECK(detail::properties_of_toml(detail::read_toml(file)) == detail::properties_of_json(R"({
        "text": "a", "flag": true, "whole": -9007199254740992, "large": 9007199254740993,
        "nested": {"b": [1.0, 2, 1e30, 0.1, "q\"\u2028"], "a": {}, "B": false}})"));
}

TEST_CASE("the sample's drones recharge, patrol and idle") {
    const TempDir folder;
    const std::filesystem::path sample = source_dir() / "testdata/sample";
    detail::bake_world(detail::read_manifest(sample / "world.toml").spec, folder.path(), {.threads = 2});
    World world = unwrap(World::open(folder.path(), {.agent = "drone"}));
    Crowd crowd = unwrap(Crowd::create(world.snapshot()));
    NeedRunner runner = unwrap(NeedRunner::create(world, crowd));
    const NeedSet needs = unwrap(NeedSet::read(sample / "needs.toml"));
    REQUIRE(needs.needs().size() == 3);
    CHECK(needs.needs()[0].methods[0].name == "dock");
    CHECK(needs.needs()[0].methods[0].actions == EventLog{"find", "go_to", "use"});
    for (const double x : {-8, -4, 0, 4})
        REQUIRE(runner.add(unwrap(crowd.add({.position = {x, 8, 0}, .speed = 6})), needs));

    std::map<std::pair<AgentId, std::size_t>, int> successes;
    for (int tick = 0; tick < 1000; ++tick) {
        unwrap(runner.tick(0.1));
        unwrap(crowd.tick(world.snapshot(), 0.1));
        for (const NeedEvent& event : runner.events()) {
            if (event.outcome == NeedOutcome::failed) FAIL(event.reason);
            if (!event.method && event.outcome == NeedOutcome::succeeded) ++successes[{event.agent, event.need}];
        }
    }
    CHECK(successes.size() == 4 * 3);
}

}  // namespace
}  // namespace nav::test
