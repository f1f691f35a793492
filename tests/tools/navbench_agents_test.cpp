#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {

TEST_CASE("navbench agents flies crowds, and fails when too few arrive") {
    const BakedRooms rooms;
    for (const std::string guide : {"path", "flow_field"}) {
        const tools::Json report = rooms.json("navbench agents baked --count 5,30 --guide " + guide);
        CHECK(number_at(report, "runs/1/arrived") == 30);
        CHECK(number_at(report, "runs/1/left_free_space") == 0);
    }
    CHECK(number_at(rooms.json("navbench agents baked --count 30 --seconds 0.1", 1), "runs/0/arrived") < 30);
    CHECK(mentions(rooms.run("navbench agents baked --count 5,many").err, "--count: expected whole numbers"));
}

}  // namespace nav::test
