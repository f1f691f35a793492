#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

/// Water from x = 36 on, and a one-way hatch into the sealed room.
void flood_the_east(const BakedRooms& rooms) {
    rooms.edit_index([](detail::Index& index) {
        index.annotations = {.modifiers = {{{{36, 0, 0}, {48, 16, 16}}, 2, "pool", "water"}},
                             .links = {{"hatch", {4, 6, 4}, {26, 9, 6}, "open", 1, "", true}},
                             .rules = {{"air", "water", "dive", 3, "swim"}}};
    });
}

TEST_CASE("navquery takes a traveller, and explains what keeps it out") {
    const BakedRooms rooms;
    flood_the_east(rooms);
    const std::string ends = " baked --from 34,6,4 --to 40,6,4";
    const tools::Json path = rooms.json("navquery path" + ends + " --abilities swim");
    CHECK(text_at(path, "transitions/0/action") == "dive");
    CHECK(std::abs(number_at(path, "cost") - 13) < 0.1);
    CHECK(text_at(rooms.json("navquery locate baked --at 40,6,4"), "medium") == "water");
    CHECK(mentions(rooms.run("navquery reachable" + ends + " --abilities swm").err, "did you mean 'swim'"));

    const auto barrier = [&](const std::string& rest) {
        const tools::Json barriers = member_at(rooms.json("navquery explain" + rest, 1), "barriers");
        REQUIRE(barriers.array()->size() == 1);
        return text_at(barriers, "0/kind") + ' ' + text_at(barriers, "0/name");
    };
    CHECK(barrier(ends) == "ability swim");
    CHECK(barrier(ends + " --abilities swim --mediums air") == "medium water");
    CHECK(barrier(ends + " --abilities swim --exclude-areas pool") == "area pool");
    CHECK(barrier(" baked --from 26,9,6 --to 4,6,4") == "one_way hatch");
}

TEST_CASE("checks and flow fields take a filter's traveller, and a check names what parts its ends") {
    const BakedRooms rooms;
    flood_the_east(rooms);
    rooms.edit_index([](detail::Index& index) {
        const auto settings = detail::traveller_settings();
        const auto abilities = std::ranges::find(settings, "abilities", &detail::TravellerSetting::name);
        index.filters = {{"diver", {}, {{&*abilities, {"swim"}}}}};
        index.checks = {{"diver", {34, 6, 4}, {40, 6, 4}, true, {}, {0}, "", "diver"},
                        {"flier", {34, 6, 4}, {40, 6, 4}, false, {}, {0}}};
    });
    const tools::Json checks = rooms.json("navquery check baked");
    CHECK(text_at(checks, "checks/0/status") == "found");
    CHECK(text_at(checks, "checks/1/message") == "the way needs the ability 'swim'");
    const tools::Json flow = rooms.json("navquery flow baked --from 34,6,4 --to 40,6,4 --filter diver");
    CHECK(text_at(flow, "samples/0/transition/action") == "dive");
    CHECK(mentions(rooms.run("navquery nearest baked --from 34,6,4 --abilities swm").err, "did you mean 'swim'"));
}

TEST_CASE("flags, batch keys and a baked filter give the same preferences and costs of mediums") {
    const BakedRooms rooms;
    flood_the_east(rooms);
    rooms.edit_index([](detail::Index& index) {
        index.filters = {{"low",
                          {{detail::find_path_setting("prefer_clearance"), 2}},
                          {},
                          AltitudeBand{2, 4},
                          MediumCosts{{"air", 3}}}};
    });
    const std::string path = "navquery path baked --from 2,13,12 --to 34,13,13";
    const tools::Json flagged = rooms.json(path + " --altitude 2,4 --prefer-clearance 2 --medium-costs air=3,water=1");
    CHECK(number_at(flagged, "length") > number_at(rooms.json(path), "length") + 3);
    CHECK(std::abs(number_at(flagged, "cost") - 3 * number_at(flagged, "length")) < 1e-6);
    CHECK(number_at(rooms.json(path + " --filter low"), "cost") == number_at(flagged, "cost"));
    const Outcome batch = rooms.run("navquery batch baked",
                                    R"({"op": "path", "from": [2, 13, 12], "to": [34, 13, 13], "altitude": [2, 4],)"
                                    R"( "prefer_clearance": 2, "medium_costs": {"air": 3}})");
    CHECK(number_at(tools::Json::parse(batch.out), "cost") == number_at(flagged, "cost"));

    CHECK(mentions(rooms.run(path + " --altitude 5").err, "two heights"));
    CHECK(mentions(rooms.run(path + " --altitude 5,2").err, "min <= max"));
    CHECK(mentions(rooms.run(path + " --medium-costs air").err, "NAME=NUMBER"));
    CHECK(mentions(rooms.run(path + " --medium-costs air=0.5").err, "at least 1"));
    CHECK(mentions(rooms.run(path + " --medium-costs watr=2").err, "did you mean 'water'"));
}

TEST_CASE("navquery picks places, and says when there is none") {
    const BakedRooms rooms;
    const std::string pick = "navquery pick baked --from 10,6,4 --hidden-from 4,6,4";
    const tools::Json cover = rooms.json(pick + " --within 30 --count 3 --visible-from 18,15,15");
    REQUIRE(array_at(cover, "places").size() == 3);
    CHECK(number_at(cover, "places/0/at/0") > 16);
    CHECK(number_at(cover, "places/0/length") <= number_at(cover, "places/2/length"));
    CHECK(text_at(rooms.json(pick + " --within 5", 1), "status") == "unreachable");
    CHECK(mentions(rooms.run(pick + " --within 30 --no-collision").err, "needs collision triangles"));
    CHECK(mentions(rooms.run("navquery pick baked --from 10,6,4 --within 5").err, "at least one point"));
}

TEST_CASE("the sublevels that would join two ends depend on links, and on the doors that they bring") {
    const BakedRooms rooms;
    rooms.edit_index([](detail::Index& index) {
        index.annotations.links = {{"out", {4, 6, 4}, {40, 6, 4}, "jump", 1, "warp"},
                                   {"in", {44, 6, 4}, {26, 9, 6}, "jump", 1}};
    });
    const auto joined_by = [&](const std::string& flags) {
        const std::string explain = "navquery explain baked --sublevels west --from 4,6,4 --to 26,9,6";
        return member_at(rooms.json(explain + flags, 1), "joined_by").dump();
    };
    CHECK(joined_by("") == R"(["east"])");
    rooms.edit_index([](detail::Index& index) {
        index.entities = {
            {.at = {42, 8, 8}, .obstacle = Obstacle::box({{0, -9, -9}, {0, 9, 9}}), .sublevel = "east", .id = 1}};
        index.annotations.links[0].to.x = 46;
    });
    CHECK(joined_by("") == "[]");
    CHECK(joined_by(" --abilities warp") == R"(["east"])");
}

TEST_CASE("a transition shows in every format of a path") {
    const BakedRooms rooms;
    flood_the_east(rooms);
    const std::string hatch = "navquery path baked --from 5,6,4 --to 26,9,6";
    CHECK(rooms.run(hatch + " --format csv").out ==
          "x,y,z,transition,action,link\n5,6,4,0,,\n4,6,4,1,open,hatch\n26,9,6,0,,\n");
    const std::string obj = rooms.run(hatch + " --format obj").out;
    CHECK(mentions(obj, "v 5 6 4\nv 4 6 4\nv 26 9 6\n"));
    CHECK(obj.ends_with("l 1 2\no transitions\nl 2 3\n"));
    const tools::Json rough = rooms.json(hatch + " --abstract");
    CHECK(number_at(rough, "length") == 1);
    CHECK(number_at(rough, "cost") == 2);
}

TEST_CASE("a batch says when a path is stale, and which link or obstacle parts its ends") {
    const BakedRooms rooms;
    flood_the_east(rooms);
    const std::string path = rooms.json("navquery path baked --from 5,6,4 --to 26,9,6").dump();
    const std::string stale = R"({"op": "stale", "path": )" + path + "}\n";
    const std::string requests = stale + R"({"op": "set_link", "name": "hatch", "enabled": false})" + '\n' + stale +
                                 R"({"op": "explain", "from": [5, 6, 4], "to": [26, 9, 6]}
{"op": "block", "min": [16, 8, 8], "max": [16, 16, 16]}
{"op": "explain", "from": [4, 6, 4], "to": [20, 6, 2]}
{"op": "stale", "path": {"points": [[4, 6, 4], [5, 6, 4]], "transitions": [{"point": 1}]}}
)";
    const std::vector<std::string> replies = split_at(rooms.run("navquery batch baked", requests).out, '\n');
    REQUIRE(replies.size() >= 7);
    CHECK(mentions(replies[0], R"("stale":false)"));
    CHECK(mentions(replies[2], R"("stale":true,"point":1)"));
    CHECK(text_at(tools::Json::parse(replies[3]), "barriers/0/kind") == "link_off");
    CHECK(text_at(tools::Json::parse(replies[5]), "barriers/0/kind") == "obstacle");
    CHECK(mentions(replies[6], "needs a 'point'"));
}

}  // namespace
}  // namespace nav::test
