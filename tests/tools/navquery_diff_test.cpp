#include <fmt/format.h>

#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

/// A corridor along x, baked into `old` as it is, and into `new` with an object across it.
struct BakedCorridor : BakedFolder {
    explicit BakedCorridor(const std::string& object = "Gate", double height = 11) {
        folder.write("hall.obj", "o Floor\nv 0 0 0\nv 30 0 0\nv 0 0 10\nf 1 2 3\n");
        folder.write("gate.obj", fmt::format("o {0}\nv 15 -1 -1\nv 15 {1} -1\nv 15 {1} 11\nv 15 -1 11\nf 1 2 3 4\n",
                                             object, height));
        bake("old", "'hall.obj'");
        bake("new", "'hall.obj', 'gate.obj'");
    }

    void bake(const std::string& into, const std::string& geometry,
              const std::string& agents = "name = 'drone'\nradius = 0.5\n") const {
        folder.write("world.toml", "[[agent]]\n" + agents + "[[sublevel]]\nname = 'hall'\ngeometry = [" + geometry +
                                       "]\nvolumes = [{ min = [0, 0, 0], max = [30, 10, 10] }]\n[[check]]\nfrom = [2, "
                                       "3, 5]\nto = [28, 3, 5]\n");
        REQUIRE(run("navbake world.toml -o " + into).exit_code == 0);
    }
};

TEST_CASE("navquery diff names what closed, and fails only when asked to") {
    const BakedCorridor world;
    const Json diff = world.json("navquery diff old new");
    CHECK(text_at(diff, "status") == "changed");
    CHECK(number_at(diff, "closed/0/min/0") == 14);
    CHECK(text_at(diff, "lost/0/blockers/0/file") == "gate.obj");
    CHECK(text_at(diff, "sublevels/0/change") == "changed");
    CHECK(text_at(world.json("navquery diff new new --fail-on any"), "status") == "same");
    CHECK(world.run("navquery diff old new --fail-on lost").exit_code == 1);
    CHECK(world.run("navquery diff new old --fail-on lost").exit_code == 0);
    CHECK(world.run("navquery diff new old --fail-on any --html page.html").exit_code == 1);
    CHECK(mentions(world.read("page.html"), "Gate"));
    CHECK(mentions(world.run("navquery check new").out, "blocked by 'Gate' in gate.obj"));
}

TEST_CASE("navquery diff lists the routes that got longer or were lost") {
    const auto routes_with = [](double height) {
        const BakedCorridor world("Gate", height);
        world.folder.write("routes.txt", "2 3 5 9 3 5\n2 3 5 28 3 5\n");
        return array_at(world.json("navquery diff old new --scenarios routes.txt"), "routes");
    };
    for (const auto& [height, change] : {std::pair(7.0, "longer"), std::pair(11.0, "lost")}) {
        const Json::Array routes = routes_with(height);
        REQUIRE(routes.size() == 1);
        CHECK(text_at(routes[0], "change") == change);
        CHECK(number_at(routes[0], "line") == 2);
    }
}

TEST_CASE("a name stays text in the Markdown of a diff") {
    const BakedCorridor world("`<img>` @team [a](b)");
    CHECK(mentions(world.run("navquery diff old new --markdown").out, "`` `<img>` @team [a](b) `` in `gate.obj`"));
}

TEST_CASE("navquery diff says when the bakes are for other agents") {
    const BakedCorridor world;
    world.bake("fine", "'hall.obj'", "name = 'drone'\nradius = 0.5\nvoxel_size = 0.5\n");
    world.bake("more", "'hall.obj'", "name = 'drone'\nradius = 0.5\n[[agent]]\nname = 'wasp'\nradius = 0.4\n");
    const Outcome finer = world.run("navquery diff old fine");
    CHECK(finer.exit_code == 2);
    CHECK(mentions(finer.err, "voxel size 1 in the old bake"));
    CHECK(mentions(world.run("navquery diff old more").err, "different agents"));
    CHECK(array_at(world.json("navquery diff old more --agent drone"), "sublevels").empty());
}

TEST_CASE("diff and explain name the barricade in the dungeon") {
    const auto data = data_dir();
    if (!data) return;
    const BakedFolder world;
    for (const std::string name : {"before", "after"}) {
        const auto manifest = *data / ".." / "cases" / "barricade" / (name + ".toml");
        if (skipped_unless(std::filesystem::exists(manifest), "the barricade case")) return;
        REQUIRE(run({"navbake", word_of(manifest), "-o", word_of(world.folder / name)}).exit_code == 0);
    }
    const Json::Array lost = array_at(world.json("navquery diff before after"), "lost");
    REQUIRE(lost.size() == 1);
    CHECK(text_at(lost[0], "blockers/0/node") == "Barricade");
    CHECK(text_at(world.json("navquery explain after --from 19.5,12,-47 --to 19.5,12,-53", 1), "gap/blockers/0/node") ==
          "Barricade");
}

}  // namespace
}  // namespace nav::test
