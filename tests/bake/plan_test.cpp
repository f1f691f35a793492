#include "project.h"

namespace nav::detail {
namespace {

TEST_CASE("wall just outside: paths keep their distance from a neighbour's wall") {
    const Project project;
    test::Triangles wall;
    test::add_wall(wall, {{10.125, 0, 3}, {10.125, 10, 7}});
    project.write("wall.obj", test::obj_text(wall));
    const std::string text = R"([[sublevel]]
        name = "wall"
        geometry = "wall.obj"
        [[sublevel]]
        name = "open"
        volumes = { min = [0, 0, 0], max = [10, 10, 10] }
    )";
    const Vec3 from{9.95, 5, 1};
    const Vec3 to{9.95, 5, 9};
    Query query;
    const Snapshot world = project.bake(text);
    test::check_clear_path(test::path_between(query, world, from, to), from, to, world, wall);
    const Snapshot without = project.bake(text + "occluders = []", {.sublevels = Strings{"open"}});
    CHECK(test::path_between(query, without, from, to).points.size() == 2);
}

TEST_CASE("a manifest's file that gives nothing does not pass unseen") {
    Project project;
    const auto room_with = [](const std::string& file) {
        return "[markers]\nentities = 'Dock*'\n[[sublevel]]\nname = 's'\ngeometry = ['room.obj', '" + file +
               "']\nvolumes = { fit = true }\n";
    };
    project.write("cut.OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\n");
    check_mentions(project.error(room_with("cut.OBJ")), "cut.OBJ: has no triangles, so there is nothing to bake");

    project.write_gltf("lights.gltf", R"({"name": "Sun"})");
    project.plan(room_with("lights.gltf"));
    check_mentions(project.warnings.at(0), "lights.gltf: has no triangles and no markers");

    project.write_gltf("docks.gltf", R"({"name": "Dock", "translation": [5, 5, 5]})");
    project.plan(room_with("docks.gltf"));
    CHECK(project.warnings.empty());
}

TEST_CASE("seeds drop a sealed room unless another volume reaches into it") {
    const Project project;
    const std::string text =
        "[[sublevel]]\neach = 'room.obj'\nvolumes = { fit = true, padding = 3 }\nseeds = [[-2, 5, 5]]\n";
    const std::string inner = "[[sublevel]]\nname = 'inner'\nvolumes = { min = [6, 6, 6], max = [8, 8, 8] }";
    CHECK(status_between(project.bake(text), {2, 2, 2}, {4, 4, 4}) == PathStatus::start_blocked);
    CHECK(status_between(project.bake(text + inner), {2, 2, 2}, {7, 7, 7}) == PathStatus::found);
}

TEST_CASE("variants are baked without each other, and no load set holds both") {
    Project project;
    const std::string text = room_sublevel + R"(occluders = ["lamp*"]
        [[sublevel]]
        name = "ruin"
        geometry = { file = "room.obj", scale = 0.5 }
        volumes = { fit = true }
        occluders = []
        [[sublevel]]
        name = "lamp"
        geometry = { file = "room.obj", scale = 0.1, translate = [8, 8, 8] }
        [[sublevel]]
        name = "lost"
        geometry = { file = "room.obj", translate = [99, 0, 0] }
        [[load_set]]
        name = "set"
    )";
    const BakePlan plan = project.plan(text + "sublevels = ['room', 'l*']");
    CHECK(plan.jobs.at(0).inputs.size() == 2);
    CHECK(plan.jobs.at(1).inputs.size() == 1);
    CHECK(plan.index.sublevels.at(2).incompatible == std::vector<std::uint32_t>{3});
    CHECK(plan.index.load_sets.at(0).sublevels == std::vector<std::uint32_t>{0, 1, 2});
    REQUIRE(project.warnings.size() == 1);
    check_mentions(project.warnings[0], "world.toml:17: sublevel \"lost\": has no volume and obstructs nothing");
    check_mentions(guarded([&] { return project.plan(text + "sublevels = '*'"); }).error().message,
                   R"(holds "room" and "ruin")");
}

TEST_CASE("a job changes with what is in its reach, and with nothing else") {
    const auto key = [](int near, int far, const std::string& more = "") {
        Project project;
        project.write_gltf("a.gltf", fmt::format(R"({{"mesh": 0, "translation": [{}, 0, 0]}},
            {{"mesh": 1, "translation": [{}, 5, 5]}})",
                                                 far, near));
        return cache_key_of(
            project
                .plan(room_sublevel + "seeds = [[1, 1, 1]]\n[[sublevel]]\nname = 'side'\n" +
                      fmt::format("geometry = 'a.gltf'\nvolumes = {{ min = [10, 0, 0], max = [{}, 9, 9] }}\n", far) +
                      more)
                .jobs.at(0));
    };
    const std::uint64_t usual = key(5, 50);
    CHECK(key(5, 60) == usual);
    CHECK(key(5, 50, "[[check]]\nfrom = [1, 1, 1]\nto = [2, 2, 2]\n[[load_set]]\nname = 'a'\nsublevels = '*'") ==
          usual);
    CHECK(key(5, 50, "[collision]\nexclude = 'stone'") == usual);
    CHECK(key(5, 50, "[collision]\nexclude = 'glass'") != usual);
    CHECK(key(6, 50) != usual);
}

TEST_CASE("filters reach queries, the smallest volume forces its own, and neither changes a job") {
    Project project;
    const auto sublevel = [](const std::string& outer, const std::string& inner) {
        return "[[sublevel]]\nname = 'room'\ngeometry = ['room.obj']\nvolumes = [{ fit = true" + outer +
               " }, { min = [1, 1, 1], max = [3, 3, 3]" + inner + " }, { min = [20, 0, 0], max = [30, 9, 9] }]\n";
    };
    const std::string manifest = sublevel(", filter = 'plain'", ", filter = 'tuned'") +
                                 "[[filter]]\nname = 'plain'\n[[filter]]\nname = 'tuned'\nhierarchy = 'Never'\n"
                                 "heuristic_scale = 2.5\nbudget = 70\nstraight_line = false\n";
    const Snapshot world = project.bake(manifest);
    const PathOptions tuned = unwrap(world.filter("tuned"));
    CHECK(tuned.hierarchy == Hierarchy::never);
    CHECK(tuned.heuristic_scale == 2.5);
    CHECK(tuned.budget == 70);
    CHECK(!tuned.straight_line);
    CHECK(!tuned.snap);

    const auto forced_at = [&](const Vec3& from) {
        return unwrap(Query().find_path(world, from, {6, 6, 6})).forced_filter;
    };
    CHECK(forced_at({2, 2, 2}) == "tuned");
    CHECK(forced_at({5, 5, 5}) == "plain");
    CHECK(forced_at({25, 5, 5}).empty());
    CHECK(cache_key_of(project.plan(manifest).jobs.at(0)) == cache_key_of(project.plan(sublevel("", "")).jobs.at(0)));
}

TEST_CASE("a sublevel without a volume cannot be loaded with one that leaves it out") {
    const Project project;
    project.bake(room_sublevel + "occluders = []\n[[sublevel]]\nname = 'door'\ngeometry = 'room.obj'\n");
    World world = unwrap(World::open(project / "out"));
    CHECK(!world.load({"door"}));
    unwrap(world.unload({"room"}));
    unwrap(world.load({"door"}));
    CHECK(!world.load({"room"}));
    unwrap(world.unload({"door"}));
    unwrap(world.load({"room"}));

    unwrap(world.unload({"room"}));
    project.bake("[[sublevel]]\neach = 'room.obj'\nvolumes = { fit = true, padding = 7 }\n");
    check_mentions(world.load({"room"}).error().message, "was baked again");
}

TEST_CASE("a neighbour that is baked against two variants is a warning") {
    Project project;
    project.plan(room_sublevel +
                 "[[sublevel]]\neach = 'room.obj'\nname = 'a'\nvolumes = { fit = true }\n"
                 "occluders = ['room']\n[[sublevel]]\neach = 'room.obj'\nname = 'b'\n");
    REQUIRE(project.warnings.size() == 1);
    check_mentions(project.warnings[0], R"(baked against both "a" and "b")");
}

}  // namespace
}  // namespace nav::detail
