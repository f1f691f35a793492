#include "support/catch.h"
#include "tools/batch_replies.h"

namespace nav::test {
namespace {

constexpr std::string_view past_the_wall = R"({"op": "path", "from": [4, 6, 4], "to": [20, 6, 2]})";

TEST_CASE("a batch blocks, moves and unblocks") {
    const auto replies = batch_replies(BakedRooms(),
                                       {past_the_wall, R"({"op": "block", "min": [16, 8, 8], "max": [16, 16, 16]})",
                                        past_the_wall, R"({"op": "move_obstacle", "id": 1, "voxel": [40, 8, 8]})",
                                        past_the_wall, R"({"op": "unblock", "id": 1})", past_the_wall},
                                       0);
    CHECK(number_at(replies[1], "id") == 1);
    CHECK(text_at(replies[2], "status") == "unreachable");
    CHECK(text_at(replies[4], "status") == "found");
    CHECK(member_at(replies[6], "points").dump() == member_at(replies[0], "points").dump());
}

TEST_CASE("a batch makes a group of edits whole or not at all") {
    const auto replies = batch_replies(
        BakedRooms(),
        {R"({"op": "edit", "edits": [{"op": "block", "centre": [16, 12, 12], "radius": 6}, {"op": "unblock", "id": 9}]})",
         past_the_wall, R"({"op": "edit", "edits": [{"op": "unload", "sublevel": "east"}]})",
         R"({"op": "block", "min": [0, 0, 0], "radius": 1})",
         R"({"op": "edit", "edits": [{"op": "block", "centre": [16, 12, 12], "radius": 6}]})", past_the_wall},
        2);
    CHECK(mentions(text_at(replies[0], "message"), "there is no obstacle 9"));
    CHECK(text_at(replies[1], "status") == "found");
    CHECK(mentions(text_at(replies[2], "message"), "cannot be part of a group"));
    CHECK(mentions(text_at(replies[3], "message"), "'min' and 'max'"));
    CHECK(number_at(replies[4], "replies/0/id") == 2);
    CHECK(text_at(replies[5], "status") == "unreachable");
}

TEST_CASE("navbench obstacles times a door in two worlds") {
    const tools::Json report = BakedRooms().json("navbench obstacles baked --beside baked --count 3");
    CHECK(array_at(report, "worlds").size() == 2);
    CHECK(number_at(report, "worlds/1/move_over_build") ==
          Approx(number_at(report, "worlds/1/move_us") / number_at(report, "worlds/1/build_us")));
}

}  // namespace
}  // namespace nav::test
