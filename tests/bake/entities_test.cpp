#include "project.h"

namespace nav::detail {
namespace {

TEST_CASE("a manifest's entities keep their properties and obstacles through the index") {
    Project project;
    project.report(room_sublevel + R"([[sublevel.entity]]
        at = [1, 2, 3]
        obstacle = { min = [-1, 0, 0], max = [1, 2, 0] }
        [sublevel.entity.properties]
        on = true
        watts = 40
        share = 0.1
        text = "a \"b\""
        serial = 9007199254740993
        deep = { z = [1.0, 2.5, "é\n"], a = {} }
        [[sublevel.entity]]
        at = [4, 4, 4]
        obstacle = { radius = 2 }
        [[sublevel.entity]]
        at = [5, 5, 5]
        obstacle.voxel = [0, 1, 0])");
    const std::vector<Entity> entities = read_index(project / "out").entities;
    REQUIRE(entities.size() == 3);
    const Properties properties{{"on", true},
                                {"watts", 40.0},
                                {"share", 0.1},
                                {"text", std::string("a \"b\"")},
                                {"serial", JsonText{"9007199254740993"}},
                                {"deep", JsonText{R"({"a":{},"z":[1,2.5,"é\u000a"]})"}}};
    CHECK((entities[0] == Entity{{1, 2, 3}, properties, Obstacle::box({{-1, 0, 0}, {1, 2, 0}}), "room", 1}));
    CHECK((entities[1] == Entity{{4, 4, 4}, {}, Obstacle::sphere({}, 2), "room", 2}));
    CHECK((entities[2] == Entity{{5, 5, 5}, {}, Obstacle::voxel({0, 1, 0}), "room", 3}));
}

TEST_CASE("marked nodes become entities in every placement, and their meshes are not baked") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Items", "children": [1, 2]},
        {"name": "Item.1", "translation": [1, 2, 3], "extras": {"name": "own", "n": [1]}},
        {"name": "Item.2", "mesh": 0, "extras": 7},
        {"name": "Door", "mesh": 0, "translation": [0, 1, 0], "scale": [2, 1, 3]})");
    const BakePlan plan = project.plan(R"([world]
        up = "z"
        [markers]
        entities = "Item*"
        collidables = "Door"
        [[sublevel]]
        name = "a"
        geometry = ["a.gltf", { file = "a.gltf", translate = [10, 0, 0], scale = 2 }]
        volumes = { min = [-9, -9, -9], max = [9, 9, 9] })");
    const std::vector<Entity>& entities = plan.index.entities;
    REQUIRE(entities.size() == 6);
    CHECK((entities[0] == Entity{{1, -3, 2}, {{"name", std::string("own")}, {"n", JsonText{"[1]"}}}, {}, "a", 1}));
    CHECK((entities[1].properties == Properties{{"name", std::string("Item.2")}, {"extras", 7.0}}));
    CHECK((entities[2].obstacle == Obstacle::box({{-2, -3, 0}, {2, 3, 0}})));
    CHECK(entities[5].at == Vec3{10, 0, 2});
    CHECK((entities[5].obstacle == Obstacle::box({{-4, -6, 0}, {4, 6, 0}})));
    CHECK(plan.jobs.at(0).inputs.empty());
}

TEST_CASE("each copy of an instanced node is an entity") {
    Project project;
    const std::string node = R"({"name": "Mine", "mesh": 0, "translation": [0, 5, 0],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}})";
    const std::string text =
        "[markers]\ncollidables = 'Mine'\n[[sublevel]]\nname = 'mines'\ngeometry = 'a.gltf'\n" + room_sublevel;
    project.write_gltf("a.gltf", node + R"(, "extras": {"armed": true}})");
    const std::vector<Entity> entities = project.plan(text).index.entities;
    REQUIRE(entities.size() == 6);
    CHECK(entities[1].at == Vec3{1, 5, -1});
    CHECK((entities[1].obstacle == Obstacle::box({{-1, 0, -1}, {1, 0, 1}})));
    project.write_gltf("a.gltf", node + "}");
    check_mentions(project.error(text), "a.gltf: node 'Mine': it is instanced");
}

TEST_CASE("entities' ids do not follow the order of the sublevels") {
    Project project;
    const std::string first = room_sublevel + "entity = [{ at = [2, 2, 2] }, { at = [1, 1, 1] }]\n";
    const std::string second =
        "[[sublevel]]\nname = 'hall'\nvolumes = { min = [10, 0, 0], max = [20, 9, 9] }\nentity.at = [15, 1, 1]\n";
    const Index index = project.plan(first + second).index;
    CHECK(index.entities.at(0).sublevel == "hall");
    CHECK(index.entities.at(1).at == Vec3{2, 2, 2});
    CHECK(encode_index(project.plan(second + first).index) == encode_index(index));
}

}  // namespace
}  // namespace nav::detail
