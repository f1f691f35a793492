#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {

TEST_CASE("navquery flow answers for each start", "[flow]") {
    const BakedRooms rooms;
    const tools::Json reply = rooms.json("navquery flow baked --to 20,6,2 --from 4,6,4 --from 21,6,2 --from 26,9,6", 1);
    CHECK(text_at(reply, "status") == "unreachable");
    CHECK(text_at(reply, "samples/0/target") == "bend");
    CHECK(text_at(reply, "samples/1/target") == "goal");
    CHECK(number_at(reply, "samples/1/heading/0") == -1);
    CHECK(number_at(reply, "samples/1/cost") == Approx(1).margin(0.01));
    CHECK(mentions(rooms.run("navquery flow baked --to 20,6,2 --from 4,6,4").out, "guides 1 of 1 point"));
    CHECK(mentions(rooms.run("navquery flow baked --to 99,6,2 --from 4,6,4").out, "outside"));
}

TEST_CASE("a batch grows a flow field on, until it is stale", "[flow]") {
    const std::string flow = R"({"op": "flow", "to": [20, 6, 2], "from": [4, 6, 4])";
    const std::string block = R"({"op": "block", "min": [16, 8, 8], "max": [16, 16, 16]})";
    const Outcome outcome = BakedRooms().run("navquery batch baked --threads 2",
                                             flow + ", \"budget\": 2}\n" + flow + "}\n" + block + "\n" + flow + "}\n");
    const std::vector<std::string> lines = split_at(outcome.out, '\n');
    REQUIRE(lines.size() >= 4);
    const auto summary = [&](std::size_t line) {
        const tools::Json reply = tools::Json::parse(lines[line]);
        return text_at(reply, "status") + " " + member_at(reply, "reused").dump();
    };
    CHECK(summary(0) == "over_budget false");
    CHECK(summary(1) == "found true");
    CHECK(summary(3) == "unreachable false");
}

}  // namespace nav::test
