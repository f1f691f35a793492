#include <fmt/format.h>

#include <algorithm>

#include "common/output/format.h"
#include "format/collision.h"
#include "format/index.h"
#include "support/catch.h"
#include "support/scenes.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

const std::string bench = "navbench paths baked --scenarios routes.scen";

/// What navbench took a file to say, as "sx,sy,sz,gx,gy,gz,reference_length;" for each scenario, or its error.
std::string scenarios_read(const BakedRooms& world, const std::string& contents) {
    world.folder.write("routes.scen", contents);
    const Outcome outcome = world.run(bench + " --csv queries.csv");
    if (outcome.exit_code != 0) return outcome.err;
    std::string read;
    const std::vector<std::string> rows = split_at(world.read("queries.csv"), '\n');
    for (std::size_t i = 1; i < rows.size(); ++i) {
        const std::vector<std::string> cells = split_at(rows[i], ',');
        read += tools::join({cells.begin() + 2, cells.begin() + 9}, ",") + ';';
    }
    return read;
}

TEST_CASE("navbench paths sums up its own per-query rows") {
    const BakedRooms world;
    // 200 straight paths of length 4, whose ratios run from 1/200 to 1, and one that has no path.
    std::string scenarios;
    for (int i = 1; i <= 200; ++i) scenarios += fmt::format("4 6 4 8 6 4 {}\n", 800.0 / i);
    world.folder.write("routes.scen", scenarios + "4 6 4 26 9 6 30\n");
    const Json run = member_at(world.json(bench + " --verify --csv queries.csv"), "runs/0");
    CHECK(text_at(run, "algorithm") == "portal");
    CHECK(number_at(run, "queries") == 201);
    CHECK(number_at(run, "found") == 200);
    CHECK(number_at(run, "statuses/unreachable") == 1);
    CHECK(number_at(run, "violations") == 0);
    CHECK(number_at(run, "mean_expanded") == 0);
    CHECK(number_at(run, "mean_length_ratio") == Approx(0.5025));
    CHECK(number_at(run, "p99_length_ratio") == Approx(0.99));

    const std::vector<std::string> rows = split_at(world.read("queries.csv"), '\n');
    REQUIRE(rows.size() == 202);
    REQUIRE(split_at(rows[0], ',').at(14) == "time_us");
    CHECK(rows[1].ends_with(",clear"));
    std::vector<double> times;
    for (std::size_t i = 1; i < rows.size(); ++i) times.push_back(std::stod(split_at(rows[i], ',').at(14)));
    std::sort(times.begin(), times.end());
    CHECK(number_at(run, "median_us") == Approx(times[100]).margin(0.001));
    CHECK(number_at(run, "p99_us") == Approx(times[198]).margin(0.001));
    CHECK(number_at(run, "max_us") == Approx(times[200]).margin(0.001));

    CHECK(mentions(world.run(bench).out, "portal: 1 unreachable"));
    CHECK(number_at(world.json(bench + " --limit 7"), "runs/0/queries") == 7);
    CHECK(number_at(world.json("navbench paths baked --scenarios queries.csv"), "runs/0/mean_length_ratio") ==
          Approx(0.5025));
}

TEST_CASE("navbench paths gives null for what it did not measure") {
    const BakedRooms world;
    world.folder.write("routes.scen", "4 6 4 20 5 2\n4 6 4 4 6 4 0\n");
    const Json run = member_at(world.json(bench), "runs/0");
    CHECK(number_at(run, "found") == 2);
    CHECK(number_at(run, "mean_expanded") > 0);
    CHECK(member_at(run, "mean_length_ratio").is_null());
    CHECK(member_at(run, "violations").is_null());
    CHECK(world.run(bench + " --verify --no-collision").exit_code == 2);
    CHECK(mentions(world.run(bench + " --csv ./routes.scen").err, "would overwrite the scenarios"));
}

TEST_CASE("navbench paths --verify fails a path through a wall that the voxels lack") {
    const BakedRooms world;
    Triangles wall;
    add_wall(wall, {{6, 0, 0}, {6, 16, 16}});
    detail::Workers workers(1);
    detail::Index index = detail::read_index(world.folder / "baked");
    for (detail::IndexedChunk& chunk : index.chunks) {
        const detail::Bytes bytes =
            detail::encode_collision(wall, std::vector<std::uint32_t>{0, 1}, {}, chunk.chunk.hash, workers);
        chunk.collision = {chunk.collision.name, bytes.size(), detail::hash_bytes(bytes)};
        detail::replace_file(world.folder / "baked" / chunk.collision.name, bytes);
    }
    detail::replace_file(world.folder / "baked" / detail::index_file_name, detail::encode_index(index));

    world.folder.write("routes.scen", "8 6 4 12 6 4\n4 6 4 8 6 4\n");
    const Outcome outcome = world.run(bench + " --verify --json --csv queries.csv");
    CHECK(outcome.exit_code == 1);
    CHECK(outcome.err.starts_with("violation: routes.scen:2: portal: segment 1 at "));
    CHECK(number_at(Json::parse(outcome.out), "runs/0/violations") == 1);
    CHECK(world.read("queries.csv").ends_with(",violation\n"));
    CHECK(world.run(bench).exit_code == 0);
}

TEST_CASE("navbench paths runs filters and settings side by side, and flags override filters") {
    const BakedRooms world;
    world.edit_index([](detail::Index& index) {
        index.filters = {
            {"plain"},
            {"hasty", {{detail::find_path_setting("budget"), 1}, {detail::find_path_setting("partial"), 1}}}};
    });
    world.folder.write("routes.scen", "4 6 4 20 5 2\n4 6 4 8 6 4\n");
    const Json filters = world.json(bench + " --filter plain,hasty --warmup 3 --repeat 2");
    CHECK(text_at(filters, "runs/1/name") == "portal filter=hasty");
    CHECK(number_at(filters, "runs/0/found") == 2);
    CHECK(number_at(filters, "runs/1/queries") == 2);
    CHECK(number_at(filters, "runs/1/statuses/partial") == 1);
    CHECK(number_at(filters, "runs/1/over_first/mean_length") == 1);
    CHECK(number_at(filters, "runs/1/over_first/median_time") ==
          Approx(number_at(filters, "runs/1/median_us") / number_at(filters, "runs/0/median_us")));

    const Json runs =
        world.json(bench + " --filter hasty --no-partial --run default --run budget=0 --run partial=true");
    CHECK(number_at(runs, "runs/0/statuses/over_budget") == 1);
    CHECK(text_at(runs, "runs/1/name") == "portal filter=hasty budget=0");
    CHECK(number_at(runs, "runs/1/found") == 2);
    CHECK(number_at(runs, "runs/2/statuses/partial") == 1);
    CHECK(mentions(world.run(bench + " --run hierachy=never").err, "did you mean 'hierarchy'?"));
    CHECK(mentions(world.run(bench + " --run smooth=99").err, "at most 64"));
    CHECK(mentions(world.run(bench + " --partial --no-partial").err, "not both"));

    const std::string request = R"({"op": "path", "from": [4, 6, 4], "to": [20, 5, 2], "filter": "hasty")";
    CHECK(text_at(Json::parse(world.run("navquery batch baked", request + "}").out), "status") == "partial");
    CHECK(text_at(Json::parse(world.run("navquery batch baked", request + R"(, "partial": false})").out), "status") ==
          "over_budget");
}

TEST_CASE("navbench paths --baseline fails on lost paths, more work and longer paths, and never on time") {
    const BakedRooms world;
    world.folder.write("routes.scen", "4 6 4 8 6 4 4\n4 6 4 20 5 2 20\n4 6 4 26 9 6\n");
    const Json before = world.json(bench);
    const auto against = [&](const std::string& key, const Json& value, const std::string& flags = "") {
        Json run = member_at(before, "runs/0");
        run.set(key, value);
        Json report = before;
        report.set("runs", Json::Array{run});
        world.folder.write("before.json", report.dump());
        return world.run(bench + " --baseline before.json" + flags);
    };
    CHECK(against("median_us", 0.0).exit_code == 0);
    for (const std::string key : {"mean_expanded", "mean_length", "mean_length_ratio", "p99_length_ratio"}) {
        const double lower = number_at(before, "runs/0/" + key) / 1.02;
        const Outcome outcome = against(key, lower);
        CHECK(outcome.exit_code == 1);
        CHECK(mentions(outcome.err, "regression: portal: " + key + " rose"));
        CHECK(against(key, lower, " --tolerance 3").exit_code == 0);
    }
    const Outcome swapped = against("not_found", std::vector{2});
    CHECK(swapped.exit_code == 1);
    CHECK(mentions(swapped.err, "1 path lost: scenario 3"));
    CHECK(mentions(against("found", 2, " --budget 1").err, "1 path lost: scenario 2"));
    CHECK(mentions(against("found", 2, " --limit 2").err, "before.json: was measured on other scenarios"));
    CHECK(mentions(against("name", "theta").err, "has no run 'portal'"));
    CHECK(against("mean_length", "long").exit_code == 2);
}

TEST_CASE("navbench generate draws seeded pairs that are joined, and as far apart or indoors as asked") {
    const BakedRooms world;
    const std::string generate = "navbench generate baked --count 60";
    CHECK(world.run(generate).out == world.run(generate).out);
    CHECK(world.run(generate).out != world.run(generate + " --seed 1").out);
    const auto pairs_with = [&](const std::string& flags) {
        world.folder.write("routes.scen", world.run(generate + flags).out);
        const Json run = member_at(world.json(bench + " --snap 0 --hierarchy never --heuristic-scale 1"), "runs/0");
        CHECK(number_at(run, "found") == 60);
        std::vector<std::pair<Vec3, Vec3>> pairs;
        for (const std::string& row : split_at(world.read("routes.scen"), '\n')) {
            if (row.starts_with('#')) continue;
            const std::vector<std::string> cells = split_at(row, ' ');
            const auto at = [&](std::size_t i) { return std::stod(cells.at(i)); };
            pairs.emplace_back(Vec3{at(0), at(1), at(2)}, Vec3{at(3), at(4), at(5)});
        }
        return std::pair(pairs, member_at(run, "mean_length_ratio").number());
    };
    const auto [far, ratio] = pairs_with(" --min-distance 25 --reference");
    CHECK(ratio == 1);
    for (const auto& [start, goal] : far) CHECK(distance(start, goal) >= 25);
    // Only the sealed room has a ceiling.
    for (const auto& [start, goal] : pairs_with(" --indoors").first) {
        CHECK(std::max(distance(start, {26, 9, 6}), distance(goal, {26, 9, 6})) < 6);
    }
    CHECK(mentions(world.run(generate + " --min-distance 100").err, "at least 100 apart"));
}

TEST_CASE("navbench rays and load count what they time") {
    const BakedRooms world;
    world.folder.write("routes.scen", "4 6 4 8 6 4\n4 6 4 20 6 4\n");
    const Json rays = world.json("navbench rays baked --scenarios routes.scen --sight octree,ray");
    CHECK(number_at(rays, "runs/0/hits") == 1);
    CHECK(number_at(rays, "runs/0/mean_distance") == Approx((4 + 11) / 2.0));
    CHECK(number_at(rays, "runs/1/mean_distance") == Approx((4 + 12) / 2.0));
    CHECK(number_at(world.json("navbench rays baked --count 50"), "runs/0/rays") == 50);

    const Json load = world.json("navbench load baked --repeat 2");
    CHECK(number_at(load, "sublevels") == 2);
    CHECK(number_at(load, "file_bytes") == number_at(world.json("navmem baked"), "total/file_bytes"));
    CHECK(number_at(load, "best_us") <= number_at(load, "first_us"));
}

TEST_CASE("navbench prints the figures of its JSON for people, with units") {
    const BakedRooms world;
    const std::string rays = world.run("navbench rays baked --count 1200 --repeat 1").out;
    for (const char* text : {"mean distance", "octree", "1,200"}) CHECK(mentions(rays, text));
    const std::string load = world.run("navbench load baked --repeat 1").out;
    for (const char* text : {"resident bytes", "B\n", "median  ", "s\n"}) CHECK(mentions(load, text));
}

TEST_CASE("make-scene.py writes a seeded maze that bakes, with all its cells joined by detours") {
    if (skipped_unless(on_posix, "python3")) return;
    const BakedFolder world;
    const auto maze_of = [&](const std::string& seed) {
        const std::string script = word_of(source_dir() / "scripts/make-scene.py");
        const Outcome outcome = run(
            {"python3", script, "maze", word_of(world.folder.path()), "--size", "24", "--cell", "8", "--seed", seed});
        REQUIRE(outcome.exit_code == 0);
        return world.read("maze.obj");
    };
    const std::string first = maze_of("1");
    CHECK(maze_of("2") != first);
    CHECK(maze_of("1") == first);
    REQUIRE(world.run("navbake one.toml -o baked").exit_code == 0);

    std::string routes;
    for (int cell = 1; cell < 27; ++cell) {
        const Vec3 centre{4.0 + 8 * (cell % 3), 4.0 + 8 * (cell / 3 % 3), 4.0 + 8 * (cell / 9 % 3)};
        routes += fmt::format("4 4 4 {} {} {} {}\n", centre.x, centre.y, centre.z, distance({4, 4, 4}, centre));
    }
    world.folder.write("routes.scen", routes);
    const Json report = world.json(bench + " --snap 0 --verify");
    CHECK(number_at(report, "runs/0/found") == 26);
    CHECK(number_at(report, "runs/0/p99_length_ratio") > 1.5);
}

TEST_CASE("each scene of make-scene.py bakes whole and in sublevels, and has routes that can be flown") {
    if (skipped_unless(on_posix, "python3")) return;
    const BakedFolder world;
    const std::string kind = GENERATE("terrain", "city", "caves", "forest");
    CAPTURE(kind);
    REQUIRE(run({"python3", word_of(source_dir() / "scripts/make-scene.py"), kind, word_of(world.folder.path()),
                 "--size", "96", "--sublevel", "50"})
                .exit_code == 0);
    const auto found_in = [&](const std::string& manifest) {
        REQUIRE(world.run("navbake " + manifest + " -o baked").exit_code == 0);
        return number_at(world.json(bench + " --limit 30 --verify"), "runs/0/found");
    };
    const double found = found_in("one.toml");
    CHECK(found >= 15);
    CHECK(found_in("tiles.toml") == found);
}

TEST_CASE("scenarios are read as people and spreadsheets save them") {
    const BakedRooms world;
    const std::string plain = "# a, b; \"c\n4.5 6 4  8 6 -4 4.25 # note\n\n1 2 3 4 5 6\n";
    for (const std::string& contents : std::vector<std::string>{
             plain, "\xEF\xBB\xBF" + plain, widened(plain, 2, false), "4.5, 6, 4, 8, 6, -4, 4.25\r1, 2, 3, 4, 5, 6",
             "4.5\t6\t4\t8\t6\t-4\t4.25\r\n1\t2\t3\t4\t5\t6\t\r\n", "\t4.5 6 4\t\t8 6 -4\t4.25\n\t1 2 3\t4 5 6\n",
             "\"# made, by hand\",,,,,,\n\"4.5\",6,4,8,6,-4,4.25\n,,,,,,\n1,2,3,4,5,6,\n",
             "sep=;\nsx;sy;sz;gx;gy;gz;reference_length\n4,5;6;4;8;6;-4;4,25\n1;2;3;4;5;6;\n",
             "4,5 6 4 8 6 -4 4,25\n1 2 3 4 5 6\n", "Routes of level 2\n" + plain,
             "X1,Y1,Z1,X2,Y2,Z2,Reference\n\"4,5\",6,4,8,6,\u22124,\"4,25\"\n1,2,3,4,5,6\n",
             ("Routes for 2 drones\n\nName,Goal X,Goal Y,Goal Z,Start X,Start Y,Start Z,Reference\n"
              "the long way,8,6,-4,4.5,6,4,4.25\nroute #2,4,5,6,1,2,3\n")}) {
        CAPTURE(contents);
        CHECK(scenarios_read(world, contents) == "4.5,6,4,8,6,-4,4.25;1,2,3,4,5,6,;");
    }
    CHECK(scenarios_read(world, "Flights 2031-05-06 07:08:09\n4,6,4,8,6,4,5\n1,2,3,4,5,6,\n") ==
          "4,6,4,8,6,4,5;1,2,3,4,5,6,;");
    CHECK(scenarios_read(world, "version 1\r\nmy map.3dmap\r\n4 6 4 8 6 4 4.0 1.000\r\n") ==
          "4.5,6.5,4.5,8.5,6.5,4.5,4;");
}

TEST_CASE("a doubtful scenario is refused with its line") {
    const BakedRooms world;
    for (const auto& [contents, cause] : std::vector<std::pair<std::string, std::string>>{
             {"# nothing\n", "routes.scen: there are no scenarios"},
             {"1 2 3 4 5 6\n1 2 3 4 5\n", "routes.scen:2: expected sx sy sz gx gy gz"},
             {"1 2 3 4 5 6 7 8\n", "the row has 8 values"},
             {"1 2 3 4 nan 6\n", "routes.scen:1: gy: 'nan'"},
             {"1\t2\t\t4\t5\t6\t7\n", "sz: a number is missing"},
             {"#REF!,2,3,4,5,6\n", "sx: '#REF!'"},
             {"1,200 2 3 4 5 6\n", "sx: '1,200'"},
             {"1,5;2.500;3;4;5;6\n", "sx: '1,5'"},
             {"1,5,3,6,7,3,6\n1,3,6,7,3,6\n", "routes.scen:1: the row has more values than line 2"},
             {"sx,sy,sz,gx,gy,gz,note\n1,3,6,7,3,6\n1,5,3,6,7,3,6\n", "routes.scen:3: the row has more values"},
             {"(1.5,3,6) (7,3,6)\n1 2 3 4 5 6\n", "routes.scen:1: expected"},
             {"1m 3m 6m 7m 3m\n1 2 3 4 5 6\n", "routes.scen:1: expected"},
             {"1 2 3 4 5 1e300\n", "gz: 1e+300 is beyond the limit"},
             {"a 2 3\n1 2 3 4 5 6\n", "routes.scen:1: expected sx"},
             {"1 2 3 4 5 6 -1\n", "cannot be negative"},
             {"id,a,b,c,d,e,f\n1,1,2,3,4,5,6\n", "a header that names sx"},
             {"version 3\nmap\n1 2 3 4 5 6 7 1\n", "routes.scen:1: expected 'version 1'"},
             {"version 1\nmap\n1.5 2 3 4 5 6 7 1\n", "routes.scen:3: sx: '1.5' is no voxel index"}}) {
        const std::string message = scenarios_read(world, contents);
        CAPTURE(contents, message);
        CHECK(mentions(message, cause));
    }
}

}  // namespace
}  // namespace nav::test
