#include <fmt/format.h>
#include "authoring/text/text.h"

#include "common/output/format.h"
#include "format/index.h"
#include "support/catch.h"
#include "support/scenes.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

const std::string through_the_hole = "navquery path baked --from 4,6,4 --to 20,5,2.25";
const std::string hole_request = R"({"op": "path", "from": [4, 6, 4], "to": [20, 5, 2.25]})";

std::vector<Vec3> reply_points(const Json& reply) {
    std::vector<Vec3> points;
    for (const Json& p : array_at(reply, "points"))
        points.push_back({number_at(p, "0"), number_at(p, "1"), number_at(p, "2")});
    return points;
}

TEST_CASE("navquery path goes round a wall and says the same in every format") {
    const BakedRooms world;
    const Json reply = world.json(through_the_hole + " --algorithm portal -o path.json");
    const std::vector<Vec3> points = reply_points(reply);
    CHECK(text_at(reply, "status") == "found");
    CHECK(number_at(reply, "stats/expanded") > 0);
    REQUIRE(points.size() > 2);
    CHECK(points.front() == Vec3{4, 6, 4});
    CHECK(points.back() == Vec3{20, 5, 2.25});

    double length = 0;
    std::string csv = "x,y,z\n";
    std::string vertices;
    std::string polyline = "l";
    const Outcome text = world.run(through_the_hole + " -o path.OBJ");
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (i > 0) length += distance(points[i - 1], points[i]);
        csv += tools::format_point(points[i]) + '\n';
        vertices += fmt::format("v {} {} {}\n", points[i].x, points[i].y, points[i].z);
        polyline += fmt::format(" {}", i + 1);
        CHECK(mentions(text.out, tools::format_point(points[i])));
    }
    CHECK(number_at(reply, "length") == Approx(length));
    CHECK(text.out.starts_with("found: length "));
    CHECK(world.read("path.json") == reply.dump() + '\n');
    CHECK(world.read("path.OBJ").ends_with(vertices + polyline + '\n'));
    CHECK(world.run(through_the_hole + " --format csv").out == csv);
    CHECK(world.run(through_the_hole + " --format csv --json").exit_code == 2);
}

TEST_CASE("navquery path names each way to fail, and leaves no stale path in its file") {
    const BakedRooms world;
    for (const auto& [flags, status] : std::vector<std::pair<std::string, std::string>>{
             {"--from 4,6,4 --to 26,9,6", "unreachable"},
             {"--from 16,6,4 --to 4,6,4 --snap 0", "start_blocked"},
             {"--from 4,6,4 --to 16,6,4 --snap 0", "goal_blocked"},
             {"--from -1.5,2,3 --to 4,6,4", "outside"},
             {"--from 4,6,4 --to -.5e2,2,3", "outside"},
             {"--from 4,6,4 --to 40,6,4 --sublevels west", "not_loaded"}}) {
        CAPTURE(flags);
        world.folder.write("path.csv", "x,y,z\n1,2,3\n");
        const Json reply = world.json("navquery path baked -o path.csv " + flags, 1);
        CHECK(text_at(reply, "status") == status);
        CHECK(reply_points(reply).empty());
        CHECK(world.read("path.csv") == "x,y,z\n");
        CHECK(world.run("navquery path baked " + flags).out.starts_with(status + ": "));
    }
}

TEST_CASE("navquery path says how far an end moved, and when its side is unchecked") {
    const BakedRooms world;
    const std::string on_the_floor = "navquery path baked --from 4.5,2.61,4.5 --to 8,8,8";
    const Json snapped = world.json(on_the_floor);
    const Vec3 start = reply_points(snapped).at(0);
    CHECK(start.y > 3.1);
    CHECK(number_at(snapped, "start_moved") == Approx(distance(start, {4.5, 2.61, 4.5})));
    CHECK(number_at(snapped, "goal_moved") == 0);
    CHECK(member_at(snapped, "snap_unchecked").dump() == "false");
    CHECK(mentions(world.run(on_the_floor).out, "The start moved"));

    const std::string in_the_open = "navquery path baked --from 4.5,3.9,4.5 --to 8,8,8";
    const auto check_unchecked = [&](const std::string& command) {
        CHECK(text_at(world.json(command, 1), "status") == "start_blocked");
        CHECK(member_at(world.json(command + " --snap 3"), "snap_unchecked").dump() == "true");
        CHECK(mentions(world.run(command + " --snap 3").out, "unchecked"));
    };
    check_unchecked(in_the_open + " --no-collision");
    for (const detail::IndexedChunk& chunk : detail::read_index(world.folder / "baked").chunks) {
        std::filesystem::remove(world.folder / "baked" / chunk.collision.name);
    }
    check_unchecked(in_the_open);
}

TEST_CASE("navquery needs --agent when there are several") {
    const BakedRooms world({"drone", "wasp"});
    CHECK(mentions(world.run(through_the_hole).err, "wasp"));
    const std::string near_the_wall = "navquery path baked --from 15.25,6,4 --to 4,6,4 --snap 0 --agent ";
    CHECK(world.run(near_the_wall + "drone").exit_code == 1);
    CHECK(world.run(near_the_wall + "wasp").exit_code == 0);
}

TEST_CASE("navquery batch answers each line before it gets the next") {
    const BakedRooms world;
    const std::string expected = world.json(through_the_hole).dump();
    const std::string line = hole_request + "\r\n";
    for (const std::string& bytes : {line, widened(line, 2, false)}) {
        Process batch({"navquery", "batch", word_of(world.folder / "baked")});
        for (int i = 0; i < 2; ++i) {
            batch.write(bytes);
            CHECK(batch.read_line() == expected);
        }
        CHECK(batch.finish().exit_code == 0);
    }
}

TEST_CASE("navquery batch reads requests however they were saved") {
    const BakedRooms world;
    const std::string reply = world.json(through_the_hole).dump() + '\n';
    const std::string windows = fmt::format("{0}\r\n\r\n \t\r\n{0}", hole_request);
    for (const std::string& input :
         {windows, "\xEF\xBB\xBF" + windows, fmt::format("\n{0}\r{0}\r", hole_request), widened(windows, 2, false),
          widened(windows, 2, true), widened(windows, 2, false).substr(2), widened(windows, 4, false),
          widened(windows, 4, true)}) {
        const Outcome outcome = world.run("navquery batch baked", input);
        CHECK(outcome.exit_code == 0);
        CHECK(outcome.out == reply + reply);
    }
    CHECK(world.run("navquery batch baked", "").exit_code == 0);
    CHECK(world.run("navquery batch baked", R"({"op":"path","from":[4,6,4],"to":[26,9,6]})").exit_code == 0);
}

TEST_CASE("navquery batch takes Windows paths") {
    const BakedRooms world;
    world.folder.write("out/notes.txt", "");
    const std::string start = R"({"op": "path", "from": [4, 6, 4], "to": [6, 6, 4], "output": )";
    const std::string input = start + R"("out\\a.csv"})" + '\n' + start + R"("out\trip.csv"})";
    CHECK(world.run("navquery batch baked", input).exit_code == 0);
    CHECK(world.read("out/a.csv") == world.read("out/trip.csv"));
}

TEST_CASE("navquery batch refuses an endless line before it ends, and goes on") {
    if (sanitized()) return;
    const BakedRooms world;
    Process batch({"navquery", "batch", "baked"}, {.folder = world.folder.path()});
    batch.write(std::string(detail::max_line_bytes + 1, ' '));
    CHECK(mentions(batch.read_line(), "line 1: the line is longer than the limit of 64 MiB"));
    batch.write(std::string("the rest\r\n") + hole_request + "\n?\n");
    CHECK(mentions(batch.read_line(), "found"));
    CHECK(mentions(batch.read_line(), "line 3: "));
    CHECK(batch.finish().exit_code == 2);
}

TEST_CASE("navquery batch goes on after a bad line, and ends with 2") {
    const std::vector<std::pair<std::string, std::string>> faults{
        {R"({"op": "path", )", "invalid JSON"},
        {"{\"op\": \"caf\xE9\"}", "unknown op 'caf\xC3\xA9'"},
        {"[1]", "'op'"},
        {R"({"op": "paht"})", "did you mean 'path'?"},
        {R"({"op": "path", "from": [1, 1, 1]})", "'to' is required"},
        {R"({"op": "path", "from": [1, 1], "to": [1, 1, 1]})", "from: expected [x, y, z]"},
        {R"({"op": "path", "from": [1, 1, 1], "to": [1, 1, 1], "snp": 1})", "did you mean 'snap'?"},
        {R"({"op": "path", "from": [1, 1, 1], "to": [1, 1, 1], "agent": "tug"})", "--agent"}};
    std::string input;
    for (const auto& fault : faults) input += fault.first + "\r\n";
    const Outcome outcome = BakedRooms().run("navquery batch baked", input + hole_request);
    const std::vector<std::string> replies = split_at(outcome.out, '\n');
    CHECK(outcome.exit_code == 2);
    CHECK(mentions(outcome.err, "8 requests failed"));
    REQUIRE(replies.size() == faults.size() + 1);
    for (std::size_t i = 0; i < faults.size(); ++i) {
        CAPTURE(replies[i]);
        const Json reply = Json::parse(replies[i]);
        CHECK(text_at(reply, "status") == "error");
        CHECK(text_at(reply, "message").starts_with(fmt::format("line {}: ", i + 1)));
        CHECK(mentions(text_at(reply, "message"), faults[i].second));
    }
    CHECK(text_at(Json::parse(replies.back()), "status") == "found");
}

}  // namespace
}  // namespace nav::test
