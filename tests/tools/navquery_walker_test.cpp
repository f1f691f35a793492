#include <fmt/format.h>

#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

/// A yard with a terrace along x, and a check that leads up onto it.
struct BakedTerrace : BakedFolder {
    void bake(const std::string& into, double height, const std::string& walk, const std::string& more = "") const {
        folder.write("yard.obj", fmt::format("o Yard\nv 0 0 0\nv 0 0 3\nv 3 0 3\nv 3 0 0\nf 1 2 3 4\n"
                                             "o Terrace\nv 3 {0} 0\nv 3 {0} 3\nv 6 {0} 3\nv 6 {0} 0\n"
                                             "f 5 6 7 8\nf 4 3 6 5\n",
                                             height));
        folder.write("world.toml",
                     fmt::format("[[agent]]\nname = 'guard'\nradius = 0.4\nvoxel_size = 0.125\n"
                                 "walk = {{ height = 1.8, {} }}\n{}\n[[sublevel]]\nname = 'yard'\n"
                                 "geometry = ['yard.obj']\nvolumes = [{{ min = [0, -1, 0], max = [6, 4, 3] }}]\n"
                                 "[[check]]\nfrom = [1, 0.2, 1.5]\nto = [5, {}, 1.5]\n",
                                 walk, more, height));
        REQUIRE(run("navbake world.toml -o " + into).exit_code == 0);
    }
};

TEST_CASE("navquery explain, check and diff name the limit that stops a walker") {
    const BakedTerrace world;
    world.bake("old", 0.5, "step = 0.6");
    world.bake("new", 0.5, "step = 0.4");
    const std::string explain = "navquery explain new --from 1,0,1.5 --to 5,0.5,1.5";
    const Json explained = world.json(explain, 1);
    CHECK(text_at(explained, "gap/cause") == "step_too_high");
    CHECK(number_at(explained, "gap/measured") == Approx(0.5));
    CHECK(number_at(explained, "gap/limit") == Approx(0.4));
    CHECK(number_at(explained, "gap/at/0") == Approx(3).margin(0.13));
    CHECK(text_at(explained, "gap/blockers/0/node") == "Terrace");
    CHECK(mentions(world.run(explain).out, "it is 0.5 high, and the limit is 0.4"));
    CHECK(mentions(world.run("navquery path new --from 1,3,1.5 --to 1,0,1").out, "not on the ground: that is 3 below"));

    CHECK(world.run("navquery check old").exit_code == 0);
    CHECK(mentions(world.run("navquery check new").out, "too high a step at "));

    const Json diff = world.json("navquery diff old new");
    CHECK(text_at(diff, "others/0") == "walking limits");
    CHECK(array_at(diff, "lost").size() == 1);
    CHECK(text_at(diff, "lost/0/blockage/cause") == "step_too_high");
    CHECK(array_at(diff, "gained").empty());

    world.bake("winged", 0.5, "step = 0.4", "fly = true");
    CHECK(mentions(world.run("navquery diff new winged").err, "walks and flies"));
    world.bake("raised", 1, "step = 0.4", "fly = true");
    const Json raised = world.json("navquery diff winged raised");
    CHECK(array_at(raised, "lost").empty());
    CHECK(text_at(raised, "closed/0/blockers/0/node") == "Terrace");
}

TEST_CASE("navquery shows a walker's drops, and notices when they go") {
    const BakedTerrace world;
    world.bake("old", 1, "step = 0.4, drop = 1.2");
    world.bake("new", 1.5, "step = 0.4, drop = 1.2");
    world.bake("timid", 1, "step = 0.4, drop = 0.8");
    const Json path = world.json("navquery path old --from 5,1,1.5 --to 1,0,1.5");
    CHECK(array_at(path, "transitions/0/arc").size() == 3);

    const Json diff = world.json("navquery diff old timid");
    CHECK(text_at(diff, "others/1") == "drops and jumps");
    CHECK(array_at(diff, "lost").size() == 1);
    CHECK(text_at(diff, "lost/0/link") == "drop");
    CHECK(text_at(diff, "lost/0/blockage/cause") == "drop_too_deep");

    const Json exported = world.json("navquery export old -o old.glb");
    CHECK(text_at(exported, "objects/0") == "yard ground");
    CHECK(text_at(exported, "objects/1") == "leaps");
    CHECK(array_at(world.json("navquery export new -o new.glb"), "objects").size() == 1);
}

}  // namespace
}  // namespace nav::test
