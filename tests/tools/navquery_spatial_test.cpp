#include <fmt/format.h>

#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {

TEST_CASE("navquery answers spatial queries") {
    const BakedRooms world;
    const auto ray = world.json("navquery raycast baked --from 4,6,4 --to 30,6,4 --sight ray");
    CHECK(number_at(ray, "distance") == Approx(12));
    CHECK(text_at(ray, "stop") == "geometry");
    CHECK(text_at(world.json("navquery raycast baked --from 20,14,14 --to 99,14,14 --sublevels west"), "stop") ==
          "not_loaded");
    CHECK(number_at(world.json("navquery project baked --at 4.5,2.61,4.5"), "point/1") == Approx(4).margin(0.01));
    const auto targets = world.json("navquery reachable baked --from 4,6,4 --to 40,6,4 --to 26,9,6 --to -5,0,0", 1);
    CHECK(text_at(targets, "targets/0/status") == "found");
    CHECK(text_at(targets, "targets/1/status") == "unreachable");
    CHECK(text_at(targets, "targets/2/status") == "outside");
    CHECK(array_at(world.json("navquery random baked --from 4,6,4 --radius 3 --count 9"), "points").size() == 9);
    CHECK(text_at(world.json("navquery locate baked --at 40,6,4"), "sublevel") == "east");
}

TEST_CASE("navquery path traces, stops short and says what is wrong") {
    const BakedRooms world;
    const std::string path = "navquery path baked --from 4,6,4 --to 20,5,2.25";
    const auto reply = world.json(path + " --trace steps.json");
    CHECK(reply.dump() == world.json(path).dump());
    const auto events = array_at(tools::Json::parse(world.read("steps.json")), "events");
    const auto expanded = std::ranges::count_if(events, [](const auto& e) { return text_at(e, "kind") == "expanded"; });
    CHECK(static_cast<double>(expanded) == number_at(reply, "stats/expanded"));
    CHECK(number_at(world.json(path + " --position-at 1000"), "position/0") == 20);
    CHECK(number_at(world.json(path + " --time"), "stats/seconds") > 0);
    CHECK(member_at(world.json(path + " --abstract"), "keeps_clearance").dump() == "false");
    CHECK(member_at(world.json(path + " --sight ray"), "keeps_clearance").dump() == "false");
    CHECK(text_at(world.json(path + " --budget 1 --partial", 1), "status") == "partial");
    CHECK(mentions(world.run("navquery path baked --from 16,6,4 --to 4,6,4 --no-collision").out, "collision file"));
    CHECK(mentions(world.run("navquery path baked --from 4,6,4 --to 26,9,6 --sublevels west").out,
                   "1 sublevel not loaded; 'navquery explain'"));
}

TEST_CASE("a batch on many threads gives the same replies, and serves as a co-process") {
    const BakedRooms world;
    std::string requests;
    for (int i = 0; i < 200; ++i) {
        requests += fmt::format(R"({{"op": "path", "from": [4, 6, 4], "to": [{}, 5, 2]}})", 20 + i % 27) + '\n';
        if (i % 7 == 0) requests += fmt::format(R"({{"op": "{}load", "sublevel": "east"}})", i % 2 ? "" : "un") + '\n';
        if (i % 31 == 0) requests += "\nbad\n";
    }
    const Outcome one = world.run("navquery batch baked", requests);
    const Outcome many = world.run("navquery batch baked --threads 4", requests);
    CHECK(mentions(one.out, "not_loaded"));
    CHECK(many.out == one.out);
    CHECK(many.err == one.err);
    CHECK(many.exit_code == 2);

    Process batch({"navquery", "batch", "baked", "--threads", "4"}, {.folder = world.folder.path()});
    for (int i = 0; i < 5; ++i) {
        batch.write("{\"op\": \"reachable\", \"from\": [4, 6, 4], \"to\": [[40, 6, 4]]}\n");
        CHECK(text_at(tools::Json::parse(batch.read_line()), "status") == "found");
    }
    CHECK(batch.finish().exit_code == 0);
}

}  // namespace nav::test
