// The programs on the sample's foundry.
#include "support/catch.h"
#include "tools/batch_replies.h"

namespace nav::test {
namespace {

struct BakedFoundry : BakedFolder {
    BakedFoundry() {
        std::filesystem::copy(source_dir() / "testdata/sample/foundry", folder.path());
        REQUIRE(run("navbake world.toml -o baked").exit_code == 0);
    }
};

constexpr std::string_view tug_across = R"({"op": "path", "agent": "tug", "from": [6, 5, 6], "to": [42, 5, 6]})";

TEST_CASE("a batch of two agents shares its edits, lists them, saves them and restores them") {
    const BakedFoundry foundry;
    const auto replies = batch_replies(
        foundry,
        {tug_across, R"({"op": "set_piece", "name": "BreakableWall", "present": false})",
         R"({"op": "block", "mesh": "fan.obj", "translate": [24, 9, 5], "rotate": [30, 0, 0], "scale": 1.5})",
         R"({"op": "block", "from": [9, 0, 9], "to": [9, 12, 12], "radius": 1})",
         R"({"op": "add_modifier", "min": [30, 0, 0], "max": [34, 12, 12], "cost": 4})",
         R"({"op": "add_link", "name": "lift", "from": [4, 4, 20], "to": [4, 9, 20], "one_way": true})", tug_across,
         R"({"op": "save", "file": "game.save"})", R"({"op": "obstacles"})"},
        0, " --agent drone,tug");
    CHECK(text_at(replies[0], "status") == "unreachable");
    CHECK(text_at(replies[6], "status") == "found");
    CHECK(member_at(replies[8], "obstacles/0").dump() ==
          R"({"id":1,"mesh":"fan.obj","translate":[24,9,5],"rotate":[30,0,0],"scale":[1.5,1.5,1.5]})");

    const auto later = batch_replies(foundry,
                                     {R"({"op": "restore", "file": "game.save"})", tug_across, R"({"op": "obstacles"})",
                                      R"({"op": "links"})", R"({"op": "modifiers"})", R"({"op": "pieces"})"},
                                     0, " --agent tug");
    CHECK(later[1].dump() == replies[6].dump());
    CHECK(later[2].dump() == replies[8].dump());
    CHECK(text_at(later[3], "links/0/action") == "lift");
    CHECK(number_at(later[4], "modifiers/0/cost") == 4);
    CHECK(member_at(later[5], "pieces/0/present").dump() == "false");
}

TEST_CASE("a batch says what is wrong with a change") {
    const std::vector<std::pair<std::string_view, std::string>> faults{
        {R"({"op": "path", "from": [6, 5, 6], "to": [9, 5, 6]})", "give 'agent', which is one of drone, tug"},
        {R"({"op": "locate", "agent": "tog", "at": [6, 5, 6]})", "did you mean 'tug'"},
        {R"({"op": "block", "agent": "tug", "voxel": [6, 5, 6]})", "applies to all agents"},
        {R"({"op": "block", "centre": [6, 5, 6], "radius": 1, "rotate": [0, 9, 0]})",
         "only a box or a mesh has 'rotate'"},
        {R"({"op": "block", "mesh": "fin.obj"})", "fin.obj"},
        {R"({"op": "set_piece", "name": "Wall", "present": false})", "no piece 'Wall'"},
        {R"({"op": "remove_modifier", "id": 3})", "there is no modifier 3"},
        {R"({"op": "restore", "file": "fan.obj"})", "not a save of a world"}};
    std::vector<std::string_view> requests;
    requests.reserve(faults.size());
    for (const auto& fault : faults) requests.push_back(fault.first);
    const auto replies = batch_replies(BakedFoundry(), requests, 2, " --agent drone,tug");
    for (std::size_t i = 0; i < faults.size(); ++i)
        CHECK_THAT(text_at(replies[i], "message"), ContainsSubstring(faults[i].second));
}

TEST_CASE("the foundry passes its checks and its scenario, and a scenario can go back to a save") {
    const BakedFoundry foundry;
    CHECK(foundry.run("navquery check baked").exit_code == 0);
    const Outcome shift = foundry.run("navquery simulate baked shift.toml");
    CHECK(shift.exit_code == 0);
    CHECK(shift.err.empty());

    const std::string scenario = R"(agent = "tug"
duration = 30
agents = { name = "tug", at = [6, 5, 6], speed = 5, goal = [42, 5, 6] }
expect = { arrived = "all" }
[[event]]
time = 0
add_link = { name = "lift", from = [7, 5, 6], to = [40, 5, 6], enabled = false }
[[event]]
time = 0
piece = "BreakableWall"
present = false
[[event]]
time = 0
save = "open"
[[event]]
time = 1
piece = "BreakableWall"
present = true
)";
    foundry.folder.write("shut.toml", scenario);
    CHECK(foundry.run("navquery simulate baked shut.toml").exit_code == 1);
    foundry.folder.write("back.toml", scenario + "[[event]]\ntime = 2\nrestore = 'open'\n");
    CHECK(foundry.run("navquery simulate baked back.toml").exit_code == 0);
    // The agent goes back too, so it arrives as much later as the run went back.
    foundry.folder.write("open.toml", scenario.substr(0, scenario.find("[[event]]\ntime = 1")));
    const auto arrival = [&](const std::string& file) {
        return number_at(foundry.json("navquery simulate baked --json " + file), "last_arrival");
    };
    CHECK(std::abs(arrival("back.toml") - arrival("open.toml") - 2) < 1e-6);
    // What a restore undoes counts neither as a violation nor as an arrival.
    const std::string undone = scenario.substr(0, scenario.find("[[event]]\ntime = 1")) +
                               "[[event]]\ntime = 20\nblock = { centre = [6, 5, 6], radius = 1 }\n"
                               "[[event]]\ntime = 29.5\nrestore = 'open'\n";
    foundry.folder.write("undone.toml", undone);
    const tools::Json report = foundry.json("navquery simulate baked --json undone.toml", 1);
    CHECK(number_at(report, "arrived") == 0);
    CHECK(array_at(report, "left_free_space").empty());
    foundry.folder.write("lift.toml", scenario + "[[event]]\ntime = 2\nlink = 'lift'\nenabled = true\n");
    CHECK(foundry.run("navquery simulate baked lift.toml").exit_code == 0);
    foundry.folder.write("typo.toml", scenario + "[[event]]\ntime = 2\nremove_modifier = 'fog'\n");
    CHECK_THAT(foundry.run("navquery simulate baked typo.toml").err, ContainsSubstring("typo.toml:19:"));
}

}  // namespace
}  // namespace nav::test
