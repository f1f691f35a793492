#include <fmt/format.h>

#include "common/failure.h"
#include "format/index.h"
#include "inspect/explain/closest_voxels.h"
#include "nav/explain.h"
#include "support/catch.h"
#include "support/worlds.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

constexpr Vec3 by_the_door{4, 6, 4};
constexpr Vec3 in_the_east{40, 6, 4};
constexpr Vec3 in_the_room{26, 9, 6};

void set_checks(const BakedRooms& world, const std::vector<detail::LevelCheck>& checks) {
    world.edit_index([&](detail::Index& index) {
        index.checks = checks;
        index.load_sets = {{"home", {detail::find_sublevel(index, "west")}}};
    });
}

TEST_CASE("navquery check judges each kind of check, for each of its agents") {
    const BakedRooms world({"drone", "wasp"});
    set_checks(world, {{"open", by_the_door, in_the_east, true, {}, {0, 1}},
                       {"sealed", by_the_door, in_the_room, false, {}, {1}},
                       {"short", by_the_door, in_the_east, true, 60, {0}},
                       {"no short cut", by_the_door, in_the_east, false, 36.5, {0}}});
    CHECK(number_at(world.json("navquery check baked"), "passed") == 5);
    CHECK(number_at(world.json("navquery check baked --agent wasp"), "passed") == 2);
    CHECK(number_at(world.json("navquery check baked --set home", 1), "failed") == 4);

    set_checks(world, {{"leak", by_the_door, in_the_east, false, {}, {0}},
                       {"shut", by_the_door, in_the_room, true, {}, {0}},
                       {"long", by_the_door, in_the_east, true, 36.5, {0}},
                       {"short cut", by_the_door, in_the_east, false, 60, {0}}});
    const Json failed = world.json("navquery check baked", 1);
    CHECK(number_at(failed, "failed") == 4);
    CHECK(array_at(failed, "checks/0/points").size() > 2);
    const std::string text = world.run("navquery check baked").out;
    CHECK(text.starts_with("FAIL  leak (drone): leaks by a path of length "));
    CHECK(mentions(text, " 40,6,4\nFAIL  shut"));
}

TEST_CASE("a blocked, outside or unloaded end fails either kind of check") {
    const BakedRooms world;
    const bool connect = GENERATE(true, false);
    const Vec3 goal = connect ? by_the_door : in_the_room;
    set_checks(world, {{"floor", {4, 2.61, 4}, goal, connect, {}, {0}},
                       {"outside", {-9, 6, 4}, goal, connect, {}, {0}},
                       {"unloaded", in_the_east, goal, connect, {}, {0}, "home"}});
    const Json reply = world.json("navquery check baked", 1);
    CHECK(number_at(reply, "failed") == 3);
    CHECK(text_at(reply, "checks/0/status") == "start_blocked");
    CHECK(text_at(reply, "checks/1/status") == "outside");
    CHECK(mentions(text_at(reply, "checks/2/message"), "not loaded: east"));
    CHECK(number_at(world.json("navquery check baked --snap 3", 1), "failed") == 2);
}

TEST_CASE("a JUnit report gets its folder, and does not outlive an error") {
    const BakedRooms world;
    CHECK(world.run("navquery check baked --junit reports/out.xml").exit_code == 0);
    CHECK(mentions(world.read("reports/out.xml"), "<testsuites"));
    CHECK(world.run("navquery check missing --junit reports/out.xml").exit_code == 2);
    CHECK(!std::filesystem::exists(world.folder / "reports/out.xml"));
}

TEST_CASE("JUnit XML stays well-formed whatever the names") {
    const BakedRooms world;
    set_checks(world, {{"<a> & \"b\" ]]> \x01 \xEF\xBF\xBF é", by_the_door, in_the_east, false, {}, {0}},
                       {"fine", by_the_door, in_the_east, true, {}, {0}}});
    CHECK(world.run("navquery check baked --junit out.xml").exit_code == 1);
    const std::string xml = world.read("out.xml");
    CHECK(mentions(xml, R"(tests="2" failures="1")"));
    CHECK(mentions(xml, R"(name="&#60;a&#62; &#38; &#34;b&#34; ]]&#62; \x01 \uffff é">)"));
    CHECK(mentions(xml, "\n40,6,4\n</failure>"));
}

TEST_CASE("a batch loads and unloads sublevels and load sets") {
    const BakedRooms world;
    set_checks(world, {{"open", by_the_door, in_the_east, true, {}, {0}}});
    const Outcome outcome = world.run("navquery batch baked --set home", R"({"op": "check"}
        {"op": "load", "sublevel": "east"}
        {"op": "check"}
        {"op": "unload", "set": "home"}
        {"op": "path", "from": [4, 6, 4], "to": [40, 6, 4]}
        {"op": "load", "sublevels": ["west", "est"]}
        {"op": "load"}
        {"op": "explain", "from": [4, 6, 4], "to": [40, 6, 4]})");
    std::string statuses;
    for (const std::string& line : split_at(outcome.out, '\n')) statuses += text_at(Json::parse(line), "status") + " ";
    CHECK(statuses == "failed ok passed ok not_loaded error error not_loaded ");
    CHECK(mentions(outcome.out, R"("loaded":["east","west"])"));
    CHECK(mentions(outcome.out, R"("joined_by":["west"])"));
    CHECK(mentions(world.run("navquery batch baked --set hme").err, "did you mean 'home'"));
}

TEST_CASE("navquery explain names what blocks a point and a gap") {
    const BakedStreet world;
    const Json point = world.json("navquery explain baked --set night --from 15.1,5,5 --snap 0", 1);
    CHECK(text_at(point, "from/state") == "blocked");
    REQUIRE(array_at(point, "from/blockers").size() == 1);
    CHECK(text_at(point, "from/blockers/0/file") == "gate.obj");
    CHECK(text_at(point, "from/blockers/0/node") == "Gate");
    CHECK(number_at(point, "from/blockers/0/distance") == Approx(0.1).margin(1e-5));
    CHECK(text_at(world.json("navquery explain baked --set night --from 15.1,5,5 --no-collision", 1), "from/cause") ==
          "unknown");

    const Json apart = world.json("navquery explain baked --set night --from 5,5,5 --to 35,5,5", 1);
    CHECK(number_at(apart, "gap/from/0") == 13.5);
    CHECK(number_at(apart, "gap/to/0") == 16.5);
    CHECK(text_at(apart, "gap/blockers/0/node") == "Gate");
    CHECK(array_at(apart, "joined_by").empty());
    CHECK(member_at(world.json("navquery explain baked --set day --from 5,5,5 --to 35,5,5"), "gap").is_null());
}

TEST_CASE("navquery explain finds the sublevels that are needed, and the right variant") {
    const BakedStreet world;
    const Json reply = world.json("navquery explain baked --sublevels a,d --from 5,5,5 --to 35,5,5", 1);
    CHECK(text_at(reply, "gap/cause") == "not_loaded");
    CHECK(member_at(reply, "joined_by").dump() == R"(["c","open"])");
    CHECK(mentions(world.run("navquery explain baked --sublevels a --from 5,5,5 --to 35,5,5").out,
                   "Loading c, d, open would join them."));
}

TEST_CASE("a gap joins two components, and the closest voxels are the closest of all") {
    Random random(GENERATE(1U, 2U, 3U));
    const Bounds volume{{58, 0, 0}, {70, 10, 10}};
    Grid grid(volume, 1);
    std::vector<Cell> blocked;
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (random.below(100) < 68) grid.block(blocked.emplace_back(grid.cell(i)));
    }
    const Snapshot world = bake_voxel_world(volume, blocked);
    const std::vector<std::uint32_t> fill = grid.flood_fill();
    const auto centre = [&](std::size_t i) { return grid.centre(grid.cell(i)); };
    for (int tried = 0; tried < 20;) {
        const std::size_t a = random.below(fill.size());
        const std::size_t b = random.below(fill.size());
        if (fill[a] == 0 || fill[b] == 0 || fill[a] == fill[b]) continue;
        ++tried;
        double least = Bounds::infinity;
        for (std::size_t i = 0; i < fill.size(); ++i) {
            for (std::size_t j = 0; fill[i] == fill[a] && j < fill.size(); ++j) {
                if (fill[j] == fill[b]) least = std::min(least, distance(centre(i), centre(j)));
            }
        }
        std::array<std::vector<detail::VoxelBox>, 2> sides;
        for (std::size_t i = 0; i < fill.size(); ++i) {
            if (fill[i] == fill[a] || fill[i] == fill[b])
                sides[fill[i] == fill[a] ? 0 : 1].push_back(detail::VoxelBox::cube(detail::voxel_at(centre(i)), 1));
        }
        const auto [near, far] = detail::closest_voxels(sides[0], sides[1], centre(a), centre(b));
        CHECK(distance(detail::corner_of(near), detail::corner_of(far)) == least);

        const Gap gap = tools::unwrap(explain_path(world, centre(a), centre(b))).gaps.at(0);
        CHECK(gap.route_length.value() >= distance(centre(a), centre(b)) - 1e-9);
        CHECK(fill[grid.index_of(grid.cell_at(gap.from))] == fill[a]);
        CHECK(fill[grid.index_of(grid.cell_at(gap.to))] == fill[b]);
    }
}

TEST_CASE("navbench streaming times each loaded sublevel") {
    const Json reply = BakedStreet().json("navbench streaming baked --set day");
    CHECK(array_at(reply, "chunks").size() == 4);
    CHECK(number_at(reply, "chunks/3/load_us") > 0);
    CHECK(array_at(BakedStreet().json("navbench streaming baked --set day --limit 2"), "chunks").size() == 2);
}

}  // namespace
}  // namespace nav::test
