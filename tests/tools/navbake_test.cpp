#include "common/json/json.h"
#include "format/index.h"
#include "nav/query.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/program.h"
#include "support/scenes.h"

namespace nav::tools {
namespace {

using Words = std::vector<std::string>;

/// A folder with a few levels, in which navbake runs.
struct BakeFolder : test::TempDir {
    BakeFolder() {
        write("room.obj", test::box_obj_text({{0, 0, 0}, {10, 10, 10}}));
        write("floor.obj", "v 0 5 0\nv 10 5 0\nv 10 5 10\nv 0 5 10\nf 1 2 3 4\n");
        write("empty.obj", "# nothing\n");
        write("map.3dmap", "voxel 4 5 6\n1 1 1\n2 1 1\n1 1 1\n");
    }

    [[nodiscard]] test::Outcome navbake(Words words) const {
        words.insert(words.begin(), "navbake");
        return test::run(words, {}, {.folder = path()});
    }

    [[nodiscard]] Json navbake_json(Words words) const {
        words.emplace_back("--json");
        const test::Outcome outcome = navbake(words);
        INFO(outcome.err);
        REQUIRE(outcome.exit_code == 0);
        return Json::parse(outcome.out);
    }

    [[nodiscard]] PathStatus fly(const Vec3& from, const Vec3& to) const {
        const Result<World> world = World::open(path() / "out");
        REQUIRE(world);
        return Query().find_path(world->snapshot(), from, to)->status;
    }
};

/// The JSON text of a member, or "absent".
std::string member_text(const Json& object, std::string_view key) {
    const Json* member = object.find(key);
    return member == nullptr ? "absent" : member->dump();
}

const Json& first_of(const Json& object, std::string_view key) {
    REQUIRE(object.find(key) != nullptr);
    return object.find(key)->array()->at(0);
}

TEST_CASE("navbake reports a bake as JSON") {
    const BakeFolder folder;
    const Json report = folder.navbake_json({"room.obj", "-o", "out", "--radius", "0.5", "--agent", "drone"});
    const Json& chunk = first_of(report, "chunks");
    CHECK(member_text(chunk, "sublevel") == R"("room")");
    CHECK(member_text(chunk, "agent") == R"("drone")");
    CHECK(member_text(chunk, "rebuilt") == "true");
    CHECK(member_text(chunk, "triangles") == "12");
    CHECK(chunk.find("blocked_voxels")->natural() == 10 * 10 * 10 - 8 * 8 * 8);
    CHECK(chunk.find("bytes")->natural() == std::filesystem::file_size(folder / "out" / *chunk.find("file")->string()));
    CHECK(first_of(report, "agents").find("open_gap")->number() == 4.5);
    for (const char* stage : {"import", "voxelise", "build", "write", "total"}) {
        CHECK(report.find("seconds")->find(stage)->number() > 0);
    }
    CHECK(folder.fly({2, 2, 2}, {8, 8, 8}) == PathStatus::found);
}

TEST_CASE("navbake sums up for people, and shows no progress in a log") {
    const test::Outcome outcome = BakeFolder().navbake({"room.obj", "-o", "out", "--radius", "0.5"});
    CHECK(outcome.exit_code == 0);
    CHECK(outcome.err.empty());
    for (const char* part : {"triangles", "voxel size 1", "open: 4.5", "layers", "488", "Time", "1 chunk"}) {
        CAPTURE(part, outcome.out);
        CHECK(outcome.out.find(part) != std::string::npos);
    }
}

TEST_CASE("navbake lets a flat level obstruct its neighbour") {
    const BakeFolder folder;
    const Json report = folder.navbake_json({"room.obj", "floor.obj", "-o", "out", "--radius", "0.5"});
    CHECK(report.find("chunks")->array()->size() == 1);
    CHECK(first_of(report, "warnings").string()->starts_with("floor.obj: its bounding box is flat along y"));
    CHECK(folder.fly({5, 2, 5}, {5, 8, 5}) == PathStatus::unreachable);
}

TEST_CASE("navbake pads all sides, each axis or each side") {
    const BakeFolder folder;
    const auto padded = [&](const std::string& padding) {
        static_cast<void>(folder.navbake_json({"floor.obj", "-o", "out", "--radius", "0.5", "--padding", padding}));
        return detail::read_index(folder / "out").sublevels.at(0).volumes.at(0);
    };
    CHECK(padded("3") == Bounds{{-3, 2, -3}, {13, 8, 13}});
    CHECK(folder.fly({5, 7, 5}, {5, 3, 5}) == PathStatus::found);
    CHECK(padded("0,3,0") == Bounds{{0, 2, 0}, {10, 8, 10}});
    CHECK(folder.fly({5, 7, 5}, {5, 3, 5}) == PathStatus::unreachable);
    CHECK(padded("0,0,1,0,20,0") == Bounds{{0, 5, -1}, {10, 25, 10}});
}

TEST_CASE("navbake takes a voxel map as it is") {
    const BakeFolder folder;
    const Json report = folder.navbake_json({"map.3dmap", "-o", "out"});
    CHECK(member_text(first_of(report, "chunks"), "blocked_voxels") == "2");
    CHECK(member_text(first_of(report, "chunks"), "collision_file") == "null");
    CHECK(folder.fly({0.5, 1.5, 1.5}, {3.5, 1.5, 1.5}) == PathStatus::found);
    CHECK(folder.fly({0.5, 1.5, 1.5}, {4.5, 1.5, 1.5}) == PathStatus::outside);
}

TEST_CASE("navbake warns of a world with no obstacle or no room") {
    const BakeFolder folder;
    const auto warnings = [&](const Words& words) { return member_text(folder.navbake_json(words), "warnings"); };
    CHECK(warnings({"empty.obj", "-o", "out", "--radius", "1", "--bounds", "-9,0,0,9,9,9"}).find("nothing obstructs") !=
          std::string::npos);
    CHECK(warnings({"room.obj", "-o", "out", "--radius", "4"}).find("no free space") != std::string::npos);
}

TEST_CASE("navbake inspects levels") {
    const BakeFolder folder;
    const Json both = folder.navbake_json({"--inspect", "floor.obj", "room.obj"});
    CHECK(both.find("triangles")->natural() == 14U);
    CHECK(both.find("area")->number() == 700);
    CHECK(member_text(both, "max") == Json(Vec3{10, 10, 10}).dump());
    CHECK(member_text(first_of(both, "files"), "min") == Json(Vec3{0, 5, 0}).dump());
    CHECK(member_text(folder.navbake_json({"--inspect", "empty.obj"}), "min") == "null");
    CHECK(member_text(folder.navbake_json({"--inspect", "map.3dmap"}), "blocked_voxels") == "2");
    CHECK(folder.navbake({"--inspect", "room.obj"}).out.find("10 x 10 x 10") != std::string::npos);
}

TEST_CASE("navbake names what is wrong and writes nothing") {
    const BakeFolder folder;
    folder.write("other/room.obj", test::box_obj_text({{0, 0, 0}, {5, 5, 5}}));
    folder.write("nan.obj", "v 0 0 0\nv nan 1 0\nv 1 1 1\nf 1 2 3\n");
    const std::vector<std::pair<Words, std::string>> faults{
        {{"room.obj"}, "--radius is required"},
        {{"room.obj", "--radius", "nan"}, "--radius"},
        {{"room.obj", "--radius", "0"}, "--radius"},
        {{"room.obj", "--radius", "1e300"}, "radius must be"},
        {{"room.obj", "--radius", "50"}, "holds no voxel"},
        {{"room.obj", "--radius", "1", "--threads", "0"}, "--threads"},
        {{"room.obj", "--radius", "1", "--padding", "-1"}, "--padding: must be at least 0"},
        {{"room.obj", "--radius", "1", "--padding", "1,5"}, "has 2 numbers"},
        {{"room.obj", "--radius", "1", "--padding", "1,"}, "--padding"},
        {{"room.obj", "--radius", "1", "--bounds", "0,0,0,9,0,9"}, "--bounds"},
        {{"room.obj", "--radius", "1", "--bounds", "0,0,0,9,0.1,9"}, "holds no voxel"},
        {{"room.obj", "other/room.obj", "--radius", "1"}, "room.obj and other/room.obj: two sublevels"},
        {{"room.obj", "room.obj", "--radius", "1"}, "given twice"},
        {{"room.obj", "missing.obj", "--radius", "1"}, "missing.obj: cannot open"},
        {{"floor.obj", "--radius", "1"}, "is flat along y; add room with --padding"},
        {{"empty.obj", "--radius", "1"}, "empty.obj: has no triangles"},
        {{"nan.obj", "--radius", "1"}, "nan.obj:2"},
        {{"map.3dmap", "--radius", "1"}, "taken as it is"},
        {{"map.3dmap", "room.obj"}, "bake it alone"},
    };
    for (const auto& fault : faults) {
        Words words = fault.first;
        words.insert(words.end(), {"-o", "out", "--json"});
        const test::Outcome outcome = folder.navbake(words);
        CAPTURE(words, outcome.err);
        CHECK(outcome.exit_code == 2);
        CHECK(outcome.err.find(fault.second) != std::string::npos);
        CHECK(!std::filesystem::exists(folder / "out"));
    }
    CHECK(folder.navbake({"room.obj", "--radius", "1"}).err.find("-o DIR is required") != std::string::npos);
    CHECK(folder.navbake({"room.obj", "--radius", "1", "-o", "floor.obj"}).err.find("is a file") != std::string::npos);
}

}  // namespace
}  // namespace nav::tools
