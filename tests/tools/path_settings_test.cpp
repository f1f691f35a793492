#include <fmt/format.h>

#include <set>

#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

const std::string round_the_wall = "navquery path baked --from 4,6,4 --to 20,5,2.25";
const std::string bench_routes = "navbench paths baked --scenarios routes.scen";

/// Forces the filter "zone" on starts with x below 10.
void force_zone(const BakedRooms& world, const std::vector<std::pair<std::string, double>>& settings) {
    world.edit_index([&](detail::Index& index) {
        index.filters = {{"zone"}};
        for (const auto& [name, value] : settings) {
            index.filters[0].values.push_back({detail::find_path_setting(name), value});
        }
        index.filter_volumes = {{.bounds = {{0, 0, 0}, {10, 16, 16}}}};
    });
}

TEST_CASE("both programs run every finder, smoothed or not, and the paths are clear") {
    const BakedRooms world;
    world.folder.write("routes.scen", "4 6 4 20 5 2.25\n");
    std::set<std::string> searches;
    for (const std::string algorithm : {"portal", "astar", "theta", "lazy-theta"}) {
        CAPTURE(algorithm);
        const auto path_with = [&](int smooth) {
            const std::string flags = fmt::format(" --algorithm {} --smooth {}", algorithm, smooth);
            tools::Json path = world.json(round_the_wall + flags);
            const tools::Json run = member_at(world.json(fmt::format("{}{} --verify", bench_routes, flags)), "runs/0");
            CHECK(text_at(run, "algorithm") == algorithm);
            CHECK(number_at(run, "violations") == 0);
            CHECK(number_at(run, "mean_length") == number_at(path, "length"));
            return path;
        };
        const tools::Json plain = path_with(0);
        CHECK(array_at(path_with(4), "points").size() > array_at(plain, "points").size());
        CHECK(world.json(fmt::format("{} --algorithm {} --smooth 1", round_the_wall, algorithm)).dump() ==
              plain.dump());
        searches.insert(member_at(plain, "stats").dump());
    }
    CHECK(searches.size() == 4);
}

TEST_CASE("a forced filter wins over the flags, and both programs say so") {
    const BakedRooms world;
    const tools::Json astar = world.json(round_the_wall + " --algorithm astar");
    CHECK(member_at(astar, "forced_filter").dump() == "null");
    force_zone(world, {{"algorithm", static_cast<double>(Algorithm::astar)}});
    const tools::Json forced = world.json(round_the_wall + " --algorithm theta");
    CHECK(text_at(forced, "forced_filter") == "zone");
    CHECK(member_at(forced, "points").dump() == member_at(astar, "points").dump());
    CHECK(mentions(world.run(round_the_wall).out, "forces the filter 'zone'"));
    CHECK(world.run(round_the_wall + " --cost fixed").err.empty());
    CHECK(member_at(world.json("navquery path baked --from 20,5,2 --to 4,6,4"), "forced_filter").dump() == "null");

    world.folder.write("routes.scen", "4 6 4 20 5 2\n20 5 2 4 6 4\n");
    const tools::Json runs = world.json(bench_routes + " --run algorithm=theta --run sight=ray");
    CHECK(number_at(runs, "runs/0/forced") == 1);
    CHECK(member_at(runs, "runs/0/keeps_clearance").dump() == "true");
    CHECK(member_at(runs, "runs/1/keeps_clearance").dump() == "false");
    CHECK(mentions(world.run(bench_routes).out, "portal: 1 overridden by the forced filter 'zone'\n"));

    force_zone(world, {{"sight", static_cast<double>(Sight::ray)}});
    CHECK(member_at(world.json(bench_routes), "runs/0/keeps_clearance").dump() == "false");
    CHECK(mentions(world.run(bench_routes).out, "1 with a bare ray"));
}

TEST_CASE("navquery advises no flag that a forced filter overrides") {
    const BakedRooms world;
    force_zone(world, {{"snap", 0}, {"budget", 1}});
    const std::string blocked = world.run("navquery path baked --from 4,6,4 --to 16,6,4 --snap 5 --abstract").out;
    CHECK(mentions(blocked, "'zone' sets snap to 0"));
    CHECK_FALSE(mentions(blocked, "--snap"));
    CHECK_FALSE(mentions(blocked, "waypoints"));
    CHECK(mentions(world.run("navquery random baked --from 4,2.6,4 --snap 5").err, "'zone' sets snap to 0"));
    CHECK(mentions(world.run(round_the_wall).out, "'zone' sets budget to 1"));
    CHECK(mentions(world.run("navquery path baked --from 20,5,2 --to 4,2.6,4 --snap 0").out, "--snap"));
    CHECK(mentions(world.run("navquery path baked --from 20,5,2 --to 4,6,4 --budget 1").out, "--budget"));
}

TEST_CASE("an exported path that is not safe to fly comes with a warning") {
    const BakedRooms world;
    for (const auto& [command, caveat] : std::vector<std::pair<std::string, std::string>>{
             {round_the_wall + " --abstract", "These are waypoints"},
             {round_the_wall + " --sight ray", "A bare ray"},
             {"navquery path baked --from 4.5,3.9,4.5 --to 8,8,8 --no-collision --snap 3", "Its side is unchecked"}}) {
        CAPTURE(command);
        const Outcome csv = world.run(command + " --format csv");
        CHECK(mentions(csv.err, caveat));
        CHECK_FALSE(mentions(csv.out, caveat));
        CHECK(mentions(world.run(command + " -o path.obj --json").err, caveat));
        CHECK(mentions(world.read("path.obj"), "\n# " + caveat));
    }
    CHECK(world.run(round_the_wall + " -o path.obj").err.empty());
}

TEST_CASE("settings that the portal finder ignores get a warning") {
    const BakedRooms world;
    world.folder.write("routes.scen", "4 6 4 20 5 2\n");
    for (const std::string& command : {round_the_wall, bench_routes}) {
        const std::string tuned = command + " --cost fixed --heuristic manhattan --size-compensation";
        CHECK(mentions(world.run(tuned).err, "ignores --cost, --heuristic, --size-compensation"));
        CHECK(world.run(tuned + " --algorithm astar").err.empty());
        CHECK(world.run(command).err.empty());
    }
    CHECK(mentions(world.run(bench_routes + " --run cost=fixed").err, "ignores --cost,"));
}

}  // namespace
}  // namespace nav::test
