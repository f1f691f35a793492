#include <map>
#include <set>

#include "format/collision.h"
#include "support/catch.h"
#include "support/reference.h"
#include "support/scenes.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

/// The sample's drone world, with its scenarios beside it.
struct SimulatedSample : BakedFolder {
    SimulatedSample() {
        const std::filesystem::path sample = source_dir() / "testdata/sample";
        std::filesystem::copy(sample / "scenarios", folder / "scenarios");
        std::filesystem::copy(sample / "needs.toml", folder / "needs.toml");
        const Outcome baked =
            test::run({"navbake", (sample / "world.toml").string(), "-o", (folder / "baked").string()});
        REQUIRE(baked.exit_code == 0);
    }
};

const SimulatedSample& simulated_sample() {
    static const SimulatedSample sample;
    return sample;
}

/// Runs one of the sample's scenarios twice, and returns its trace.
Json replayable_run(const std::string& name) {
    const SimulatedSample& sample = simulated_sample();
    const std::string command = "navquery simulate baked scenarios/" + name + ".toml --trace ";
    const Outcome outcome = sample.run(command + "first.json");
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.exit_code == 0);
    CHECK(outcome.err.empty());
    CHECK(sample.run(command + "second.json").out == outcome.out);
    CHECK((sample.read("first.json") == sample.read("second.json")));
    return Json::parse(sample.read("first.json"));
}

/// The members of one list of all frames, in order.
Json::Array from_frames(const Json& trace, std::string_view key) {
    Json::Array all;
    for (const Json& frame : *trace.find("frames")->array()) {
        if (const Json* list = frame.find(key)) all.insert(all.end(), list->array()->begin(), list->array()->end());
    }
    return all;
}

Vec3 traced_point(const Json& row) {
    return {number_at(row, "1"), number_at(row, "2"), number_at(row, "3")};
}

Json simulate_text(const BakedFolder& world, std::string_view scenario, int exit_code = 0,
                   const std::string& flags = "") {
    world.folder.write("s.toml", scenario);
    return world.json("navquery simulate baked s.toml" + flags, exit_code);
}

constexpr std::string_view lone_flier = "duration = 12\n[[agents]]\nname = 'ann'\nat = [4, 6, 4]\nspeed = 5\n";

TEST_CASE("the sample's hunter follows its quarry up a wall") {
    const Json trace = replayable_run("chase");
    CHECK(traced_point(from_frames(trace, "moved_entities").back()) == Vec3{0, 11, -15.95});
    CHECK(distance(traced_point(from_frames(trace, "positions").back()), {0, 11, -15.95}) < 1.5);
}

TEST_CASE("the sample's squad folds up for a corridor") {
    const Json trace = replayable_run("squad");
    CHECK(array_at(trace, "groups/0/members").size() == 5);
    CHECK(from_frames(trace, "obstacles").size() == 1);
    std::map<double, double> widest_in_corridor;
    for (const Json& row : from_frames(trace, "positions")) {
        const Vec3 at = traced_point(row);
        if (at.x > -44 && at.x < -24) widest_in_corridor[number_at(row, "0")] = std::abs(at.z);
    }
    CHECK(widest_in_corridor.size() == 5);
    for (const auto& [agent, z] : widest_in_corridor) CHECK(z < 2.25);
    CHECK(from_frames(trace, "routes").size() < from_frames(trace, "positions").size() / 4);
}

TEST_CASE("the sample's diver takes its time to dive") {
    std::map<std::string, double> times;
    for (const Json& event : from_frames(replayable_run("dive"), "events")) {
        if (event.find("action") != nullptr && text_at(event, "action") == "dive")
            times[text_at(event, "event")] = number_at(event, "time");
    }
    CHECK(std::abs(times.at("action_completed") - times.at("action_pending") - 2) < 1e-6);
}

TEST_CASE("the sample's drones share chargers while a sublevel unloads and returns") {
    const Json trace = replayable_run("chargers");
    CHECK(text_at(trace, "needs_files/0/text") == simulated_sample().read("needs.toml"));
    CHECK(text_at(trace, "needs_files/0/tree/need/0/name") == "charge");
    CHECK(text_at(trace, "needs_files/0/needs/0/methods/0/actions/0") == "find");
    CHECK(number_at(trace, "frames/0/levels/0/1/0") == 25);
    CHECK(Json(from_frames(trace, "sublevels")).dump() == R"(["habitat","hangar","hangar","habitat","hangar"])");
    CHECK(from_frames(trace, "removed_entities").size() == 4);

    // No charger is used by two at once.
    std::map<double, double> items;
    int uses = 0;
    for (const Json& event : from_frames(trace, "need_events")) {
        if (event.find("action") == nullptr) items.erase(number_at(event, "agent"));
        if (event.find("action") == nullptr || event.find("item") == nullptr) continue;
        if (number_at(event, "action") == 2 && text_at(event, "outcome") == "running") {
            CHECK(
                std::ranges::none_of(items, [&](const auto& held) { return held.second == number_at(event, "item"); }));
            items[number_at(event, "agent")] = number_at(event, "item");
            ++uses;
        }
    }
    CHECK(uses >= 7);

    const Json reseeded =
        simulated_sample().json("navquery simulate baked scenarios/chargers.toml --seed 2 --trace other.json");
    CHECK(number_at(reseeded, "seed") == 2);
    CHECK(member_at(Json::parse(simulated_sample().read("other.json")), "frames/0/positions").dump() !=
          member_at(trace, "frames/0/positions").dump());
}

TEST_CASE("streaming under way replans only the routes through the unloaded sublevel") {
    const Json trace = replayable_run("streaming");
    std::set<std::string> without_path;
    for (const Json& event : from_frames(trace, "events")) {
        if (text_at(event, "event") == "no_path")
            without_path.insert(text_at(trace, fmt::format("agents/{}/name", number_at(event, "agent"))));
    }
    CHECK(without_path == std::set<std::string>{"caught", "through.1", "through.2", "through.3"});
}

TEST_CASE("simulate measures clearance between steps, to triangles and to each shape of obstacle") {
    const BakedRooms rooms;
    const std::string flight =
        "duration = 2\nstep = 1\n[[agents]]\nname = 'a'\nat = [4, 9, 8]\nspeed = 8\ngoal = [11, 9, 8]\n";
    for (const auto& [shape, clearance] : {std::pair{"{ centre = [7, 11.5, 8], radius = 0.75 }", 1.75},
                                           {"{ min = [7, 10.5, 10], max = [7.5, 13, 13] }", 2.5},
                                           {"{ voxel = [7.5, 11.9, 8.5] }", 2.0}}) {
        const Json report = simulate_text(rooms, flight + "[[event]]\ntime = 0\nblock = " + shape);
        CHECK(std::abs(number_at(report, "least_clearance") - clearance) < 1e-6);
    }

    // With a frame for each step, the trace is the whole motion.
    const Json report =
        simulate_text(rooms, std::string(lone_flier) + "goal = [20, 6, 4]", 0, " --trace t.json --trace-interval 0.01");
    std::vector<Vec3> points;
    for (const Json& row : from_frames(Json::parse(rooms.read("t.json")), "positions"))
        points.push_back(traced_point(row));
    Triangles wall;
    add_wall(wall, {{16, 0, 0}, {16, 16, 16}}, {{16, 9, 9}, {16, 15, 15}});
    CHECK(std::abs(number_at(report, "least_clearance") - clearance_of(points, wall, 10)) < 0.01);
}

TEST_CASE("an agent that leaves free space fails a run that expects nothing") {
    const BakedRooms rooms;
    const std::string scenario = std::string(lone_flier) + "goal = [20, 6, 4]";
    CHECK(array_at(simulate_text(rooms, scenario), "left_free_space").empty());

    // A wall that only the collision triangles have.
    Triangles wall;
    add_wall(wall, {{6, 0, 0}, {6, 16, 16}});
    detail::Workers workers(1);
    for (const detail::IndexedChunk& chunk : detail::read_index(rooms.folder / "baked").chunks) {
        detail::replace_file(
            rooms.folder / "baked" / chunk.collision.name,
            detail::encode_collision(wall, std::vector<std::uint32_t>{0, 1}, {}, chunk.chunk.hash, workers));
    }
    const Json report = simulate_text(rooms, scenario, 1);
    CHECK(text_at(report, "left_free_space/0/agent") == "ann");
    CHECK(number_at(report, "least_clearance") == 0);
    CHECK(member_at(simulate_text(rooms, scenario, 0, " --no-collision"), "least_clearance").is_null());
}

TEST_CASE("simulate names each expectation that fails") {
    const BakedRooms rooms;
    const Json report = simulate_text(rooms, std::string(lone_flier) + R"(goal = [14, 6, 4]
[[expect]]
arrived = "all"
stuck = 1
replans = { min = 1 }
clearance = 3
reserved = 1
goal_distance = { min = 1 }
[[expect]]
agents = "ann"
by = 1
arrived = 1
goal_distance = 4
[[expect]]
after = 3
arrived = 1)",
                                      1);
    std::string failed;
    for (const Json& each : array_at(report, "expectations"))
        failed += *member_at(each, "passed").boolean() ? "" : text_at(each, "name") + ";";
    CHECK(failed ==
          "stuck;replans;goal_distance;clearance;reserved;arrived of ann by 1 s;goal_distance of ann by 1 s;arrived "
          "after 3 s;");
    CHECK(mentions(rooms.run("navquery simulate baked s.toml").out, "FAILED  stuck: expected 1, got 0 (s.toml:9)"));
}

TEST_CASE("a scenario's events block, unblock, engulf, remove and bring back") {
    const BakedRooms rooms;
    rooms.folder.write("things.json", R"([{"at": [20, 6, 12], "properties": {"kind": "flag"}}])");
    const Json report = simulate_text(rooms, std::string(lone_flier) + R"(goal = { entity = { kind = "flag" } }
[[agents]]
name = "bob"
at = [8, 12, 4]
[[entity]]
name = "crate"
at = [40, 8, 8]
sublevel = "east"
[[event]]
time = 0
name = "lid"
block = { min = [16, 9, 9], max = [16, 16, 16] }
[[event]]
time = 4
unblock = "lid"
[[event]]
time = 1
block = { centre = [8.5, 12, 4], radius = 1 }
[[event]]
time = 1
unload = "east"
[[event]]
time = 2
load = "east"
[[event]]
time = 3
remove = "crate"
[[expect]]
after = 6
arrived = 1)",
                                      0, " --entities things.json --trace t.json");
    CHECK(number_at(report, "agents/1/at/0") != 8);
    CHECK(from_frames(Json::parse(rooms.read("t.json")), "removed_entities").size() == 2);
}

TEST_CASE("a random goal waits for an agent whose sublevel is unloaded") {
    const Json report = simulate_text(BakedRooms(), std::string(lone_flier) + R"([[event]]
time = 1
unload = "west"
[[event]]
time = 2
agents = "ann"
goal = { radius = 8 }
[[event]]
time = 4
load = "west"
[[expect]]
by = 4
arrived = 0)");
    CHECK(number_at(report, "last_arrival") > 4);
}

TEST_CASE("a forced filter does not change how agents see") {
    const BakedRooms rooms;
    for (const Sight sight : {Sight::ray, Sight::sphere}) {
        rooms.edit_index([&](detail::Index& index) {
            index.filters = {{"zone", {{detail::find_path_setting("sight"), static_cast<double>(sight)}}}};
            index.filter_volumes = {{.bounds = {{0, 0, 0}, {32, 16, 16}}}};
        });
        for (const std::string flags : {"", " --no-collision"}) {
            const Json report = simulate_text(rooms, std::string(lone_flier) + "goal = [20, 5, 2]", 0, flags);
            CHECK(number_at(report, "arrived") == 1);
            CHECK(number_at(report, "replans") == 0);
        }
    }
}

TEST_CASE("a forced filter does not change the medium that an agent is in") {
    const BakedRooms rooms;
    rooms.edit_index([&](detail::Index& index) {
        const auto settings = detail::traveller_settings();
        const auto medium = std::ranges::find(settings, "medium", &detail::TravellerSetting::name);
        index.filters = {{"zone", {}, {{&*medium, {"water"}}}}};
        index.filter_volumes = {{.bounds = {{0, 0, 0}, {32, 16, 16}}}};
    });
    CHECK(number_at(simulate_text(rooms, std::string(lone_flier) + "goal = [20, 5, 2]"), "arrived") == 1);
}

TEST_CASE("a scenario switches a link, and a crowd shares a flow field") {
    const Json report = simulate_text(simulated_sample(), R"(agent = "drone"
set = "station"
filter = "courier"
duration = 10
[[agents]]
name = "early"
at = [-44, 3, -24]
speed = 9
goal = [-21, 10, -10]
[[agents]]
name = "late"
count = 3
at = [-56, 3.5, -24]
speed = 12
guide = "flow_field"
[[event]]
time = 1
link = "chute"
enabled = false
[[event]]
time = 1
agents = "late"
goal = [-21, 10, -10]
[[expect]]
arrived = 4
transitions = { slide = 1 })");
    CHECK(number_at(report, "agents/0/arrival") < 1);
}

TEST_CASE("a scenario is read however it was saved, and its faults are given with their lines") {
    const BakedRooms rooms;
    const std::string flier(lone_flier);
    CHECK(number_at(simulate_text(rooms, widened(flier + "goal = 'random'\r\n", 2, false)), "arrived") == 1);
    for (const auto& [rest, message] : std::vector<std::pair<std::string, std::string>>{
             {"sped = 1", "s.toml:6: unknown key 'sped' in 'agents'; did you mean 'speed'?"},
             {"filter = 'diver'", "s.toml:6: "},
             {"count = 0", "s.toml:6: 'count' must be 1 or more"},
             {"group = 'red'", "s.toml:6: there is no group 'red'"},
             {"needs = 'none.toml'", "s.toml:6: none.toml"},
             {"goal = { entity = 'ghost' }", "s.toml:6: no entity has name=ghost"},
             {"[[agents]]\nname = 'ann'\nat = [4, 6, 4]", "s.toml:6: the name 'ann' is taken"},
             {"[[agents]]\nname = 'bob'\nat = [400, 6, 4]", "s.toml:6: the start 400,6,4 is outside"},
             {"[actions]\ndive = 1", "s.toml:7: there is no action 'dive'"},
             {"[[event]]\ntime = 13\nload = 'east'", "s.toml:7: 'time' must be within the duration"},
             {"[[event]]\ntime = 1\nload = 'eats'", "did you mean 'east'?"},
             {"[[event]]\ntime = 1\nunblock = 'lid'", "s.toml:6: there is no obstacle"},
             {"[[event]]\ntime = 1", "s.toml:6: an event needs one of"},
             {"[[expect]]\nagents = 'anne'\nstuck = 0",
              "s.toml:7: there is no agent or group 'anne'; did you mean 'ann'?"},
             {"[[expect]]\nby = 3", "s.toml:6: this table expects nothing"},
             {"[[expect]]\nneeds = { charge = { failed = 0 } }", "s.toml:7: there is no need 'charge'"}}) {
        rooms.folder.write("s.toml", flier + rest);
        const Outcome outcome = rooms.run("navquery simulate baked s.toml");
        INFO(outcome.err);
        CHECK(outcome.exit_code == 2);
        CHECK(mentions(outcome.err, message));
    }
    rooms.folder.write("s.toml", "agent = 'tug'\nsublevels = ['north']\n" + flier);
    CHECK(mentions(rooms.run("navquery simulate baked s.toml").err, "s.toml:1: the world has no agent"));
    CHECK(mentions(rooms.run("navquery simulate baked s.toml --agent drone").err, "s.toml:2: "));
    CHECK(rooms.run("navquery simulate baked s.toml --agent drone --sublevels west").exit_code == 0);
    rooms.folder.write("s.toml", flier);
    CHECK(rooms.run("navquery simulate baked s.toml --trace ./s.toml").exit_code == 2);
    CHECK(rooms.read("s.toml") == flier);
}

}  // namespace
}  // namespace nav::test
