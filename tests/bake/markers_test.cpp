#include "project.h"

namespace nav::detail {
namespace {

TEST_CASE("water baked as solid: an exclusion removes it, for the world or for one agent") {
    const Project project;
    project.write_gltf("pool.gltf", R"({"name": "Water", "mesh": 1, "scale": [9, 1, 9]})");
    const std::string pool = R"(
        [[agent]]
        name = "fish"
        radius = 0.25
        collision.exclude = ["Wat*"]
        [[sublevel]]
        name = "pool"
        geometry = "pool.gltf"
        volumes = { min = [-4, -4, -4], max = [4, 4, 4] }
    )";
    const auto dive = [&](const std::string& text, const std::string& agent) {
        return status_between(project.bake(text, {.agent = agent}), {0, 2, 0}, {0, -2, 0});
    };
    CHECK(dive(pool, "drone") == PathStatus::unreachable);
    CHECK(dive(pool, "fish") == PathStatus::found);
    CHECK(dive(pool + "[collision]\nexclude = 'Water'", "drone") == PathStatus::found);
}

TEST_CASE("collision filters go by node, object, group and material") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Props", "children": [1]}, {"children": [2]}, {"name": "Crate", "mesh": 0},
                                    {"name": "Window", "mesh": 1})");
    project.write("b.obj",
                  "v 0 0 0\nv 1 0 0\nv 0 1 0\no Tree\ng trunk wood\nf 1 2 3\ng leaves\nusemtl glass\nf 1 2 3\n");
    const auto kept = [&](const std::string& filter) {
        const BakePlan plan = project.plan(
            "[[sublevel]]\nname = 's'\ngeometry = ['a.gltf', 'b.obj']\nvolumes = { fit = true, padding = 1 }\n"
            "[collision]\n" +
            filter);
        std::string names;
        for (const ChunkInput& input : plan.jobs.at(0).inputs) {
            const LevelFile level(project / input.name);
            level.for_each_page(input, reach_boxes_of(plan.jobs[0].settings), [&](const PlacedPage& piece) {
                names += input.name + ":" + level.source_name(piece.part) + " ";
            });
        }
        return names;
    };
    CHECK(kept("exclude = ['Props', 'wood']") == "a.gltf:Window b.obj:Tree ");
    CHECK(kept("exclude = [{ material = 'glass' }, { object = 'T?e?' }]") == "a.gltf:Crate ");
    CHECK(kept("include = ['Slab', { group = '*' }]\nexclude = 'leaves'") == "a.gltf:Crate b.obj:Tree ");
    CHECK(project.warnings.empty());
    CHECK(kept("exclude = [{ node = 'glass' }, 'Windoe']") == "a.gltf:Crate a.gltf:Window b.obj:Tree b.obj:Tree ");
    REQUIRE(project.warnings.size() == 2);
    check_mentions(project.warnings[0], "world.toml:9: 'glass' matches no node");
    check_mentions(project.warnings[1], "did you mean 'Window'?");
}

TEST_CASE("markers give volumes, seeds and check points, and obstruct nothing") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Nav.flat", "scale": [4, 3, 2]},
        {"name": "Nav.mesh", "children": [2, 3], "translation": [9, 0, 0]}, {"mesh": 0},
        {"mesh": 0, "translation": [0, 5, 0]}, {"name": "Seed", "mesh": 0, "translation": [1, 1, 1]},
        {"name": "Spawn.1", "mesh": 0}, {"name": "Spawn.2", "translation": [0, 2, 0]},
        {"name": "Nav.all", "children": [0, 1]})");
    const std::string text = R"([[sublevel]]
        each = { file = "a.gltf", translate = [100, 0, 0] }
        [[check]]
        name = "exit"
        from = { node = "Spawn.*" }
        to = { node = "Seed", sublevel = "a" }
        [markers]
        volumes = "Nav.*"
        seeds = "Seed"
    )";
    check_mentions(guarded([&] { return project.plan(text); }).error().message, "'Spawn.1' of a.gltf has a mesh");
    const BakePlan plan = project.plan(text + "points = 'Spawn*'");
    const ChunkJob& job = plan.jobs.at(0);
    CHECK((job.settings.volumes == std::vector<Bounds>{{{96, -3, -2}, {104, 3, 2}}, {{108, 0, -1}, {110, 5, 1}}}));
    CHECK((job.settings.seeds == std::vector<Vec3>{{101, 1, 1}}));
    CHECK(job.inputs.empty());
    REQUIRE(plan.index.checks.size() == 2);
    CHECK(plan.index.checks[1].name == "exit from a/Spawn.2");
    CHECK(plan.index.checks[1].from == Vec3{100, 2, 0});
    CHECK(plan.index.checks[1].to == Vec3{101, 1, 1});
}

TEST_CASE("a damaged scan is refused") {
    Bytes bytes = encode_scan(LevelFile(test::source_dir() / "testdata/sample/hangar.glb").scan());
    CHECK(encode_scan(decode_scan(bytes).value()) == bytes);
    CHECK(!decode_scan(ByteView(bytes).first(3)));
    CHECK(!decode_scan(ByteView(bytes).first(bytes.size() - 1)));
    bytes[40] ^= std::byte{1};
    CHECK(!decode_scan(bytes));
}

TEST_CASE("marked volumes join across the rounding of floats, and a real gap is a warning") {
    Project project;
    const std::string text = "[markers]\nvolumes = 'Nav*'\n[[sublevel]]\neach = 'a.gltf'\n";
    const auto place_second = [&](const std::string& x) {
        project.write_gltf(
            "a.gltf",
            R"({"name": "Nav1", "scale": [1.2499999, 1, 1]}, {"name": "Nav2", "translation": [)" + x + ", 0, 0]}");
    };
    place_second("2.2500002");
    CHECK(status_between(project.bake(text), {0, 0, 0}, {3, 0, 0}) == PathStatus::found);
    place_second("2.9");
    project.plan(text);
    REQUIRE(!project.warnings.empty());
    check_mentions(project.warnings.back(), "do not join");
}

TEST_CASE("a marker keeps its volume when its copy hangs from it") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Nav", "scale": [5, 5, 5], "children": [1]}, {"name": "Nav.001"})");
    const BakePlan plan = project.plan("[markers]\nvolumes = 'Nav*'\n[[sublevel]]\neach = 'a.gltf'\n");
    CHECK(plan.index.sublevels.at(0).volumes.size() == 2);
}

}  // namespace
}  // namespace nav::detail
