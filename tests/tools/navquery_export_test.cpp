#include <fmt/format.h>

#include <numbers>
#include <set>

#include "authoring/import/scene.h"
#include "support/catch.h"
#include "tools/fixture.h"
#include "world/graph/world_state.h"

namespace nav::test {
namespace {

using detail::Voxel;
using detail::VoxelBox;

struct Solid {
    double area = 0;
    /// Negative when the faces look inwards, and arbitrary when the surface has a hole.
    double volume = 0;
    Bounds bounds;
};

Solid exported_solid(const BakedFolder& world, const std::string& file, const std::string& flags) {
    const double written = number_at(world.json("navquery export baked -o " + file + ' ' + flags), "triangles");
    const detail::Scene scene = detail::import_scene(world.folder / file);
    const detail::SceneMeasures measures = detail::measure(scene);
    CHECK(static_cast<double>(measures.triangles) == written);
    std::vector<Triangle> triangles;
    for (const detail::MeshInstance& instance : scene.instances)
        detail::append_triangles(scene, instance, {}, triangles);
    Solid solid{.area = measures.area, .bounds = measures.bounds};
    for (const auto& [a, b, c] : triangles) solid.volume += dot(a - measures.bounds.min, cross(b - a, c - a)) / 6;
    return solid;
}

template <class Visit>
void for_each_voxel_of(const VoxelBox& box, const Visit& visit) {
    for (int z = box.lo[2]; z < box.hi[2]; ++z) {
        for (int y = box.lo[1]; y < box.hi[1]; ++y) {
            for (int x = box.lo[0]; x < box.hi[0]; ++x) visit(Voxel{x, y, z});
        }
    }
}

/// Counts the blocked or the free cells of a world with one volume, voxel by voxel.
Solid counted_solid(const Snapshot& world, bool blocked, int layer, const Bounds& bounds) {
    const double size = world.agent().voxel_size;
    const VoxelBox space = detail::voxels_in(world.bounds(), size);
    const VoxelBox shown = space.clipped(detail::voxels_in(bounds, size));
    const auto node_of = [&](const Voxel& v) { return Voxel{v[0] >> layer, v[1] >> layer, v[2] >> layer}; };
    std::set<Voxel> blocked_nodes;
    for_each_voxel_of(space, [&](const Voxel& v) {
        if (!detail::Access::state(world).cells.is_free(v)) blocked_nodes.insert(node_of(v));
    });
    const auto inside = [&](const Voxel& v) {
        return shown.contains(v) && blocked_nodes.contains(node_of(v)) == blocked;
    };
    Solid solid;
    for_each_voxel_of(shown, [&](const Voxel& v) {
        if (!inside(v)) return;
        solid.volume += size * size * size;
        solid.bounds.add({detail::corner_of(v) * size, (detail::corner_of(v) + Vec3{1, 1, 1}) * size});
        for (int face = 0; face < 6; ++face) {
            Voxel beside = v;
            beside[face / 2] += face % 2 * 2 - 1;
            if (!inside(beside)) solid.area += size * size;
        }
    });
    return solid;
}

void check_same_solid(const Solid& found, const Solid& expected) {
    CHECK(std::abs(found.area - expected.area) <= 1e-6 * expected.area);
    CHECK(std::abs(found.volume - expected.volume) <= 1e-6 * expected.volume);
    CHECK(distance(found.bounds.min, expected.bounds.min) < 1e-5);
    CHECK(distance(found.bounds.max, expected.bounds.max) < 1e-5);
}

/// Slanted triangles across the corner where eight tiles meet, `offset` along x.
struct BakedShards : BakedFolder {
    explicit BakedShards(double offset = 0) {
        std::string obj;
        for (const Vec3& p : {Vec3{-5, -4, -3}, {5, 1, -2}, {0, 4, 4}, {-4, 3, 1}, {3, -4, 3}}) {
            obj += fmt::format("v {} {} {}\n", p.x + offset, p.y, p.z);
        }
        folder.write("shards.obj", obj + "f 1 2 3\nf 2 4 5\n");
        folder.write("world.toml", fmt::format("[[agent]]\nname = 'a'\nradius = 0.25\nvoxel_size = 0.5\n"
                                               "[[sublevel]]\nname = 'a \"b\" #c'\ngeometry = ['shards.obj']\n"
                                               "volumes = [{{ min = [{}, -5, -4.5], max = [{}, 5.5, 5] }}]\n",
                                               offset - 6.5, offset + 40));
        REQUIRE(run("navbake world.toml -o baked").exit_code == 0);
    }

    [[nodiscard]] Snapshot snapshot() const { return World::open(folder / "baked")->snapshot(); }
};

TEST_CASE("exported cells have the surface that a count of voxels gives") {
    const BakedShards world;
    const Snapshot snapshot = world.snapshot();
    const int layer = GENERATE(0, 2, 6);
    for (const bool blocked : {true, false}) {
        CAPTURE(layer, blocked);
        const std::string flags =
            fmt::format("--show {} --layer {}", blocked ? "blocked" : "free --colour region", layer);
        const Solid expected = counted_solid(snapshot, blocked, layer, snapshot.bounds());
        check_same_solid(exported_solid(world, "cells.glb", flags), expected);
        check_same_solid(exported_solid(world, "cells.obj", flags), expected);
    }
}

TEST_CASE("an export keeps to its bounds") {
    const BakedShards world;
    const Bounds part{{-2, -3, -1.5}, {3.5, 9, 2}};
    const std::string bounds = " --bounds=-2,-3,-1.5,3.5,9,2";
    check_same_solid(exported_solid(world, "a.glb", "--layer 1" + bounds),
                     counted_solid(world.snapshot(), true, 1, part));
    const double free = counted_solid(world.snapshot(), false, 0, part).volume;
    CHECK(std::abs(exported_solid(world, "a.obj", "--show boxes" + bounds).volume - free) < 1e-6);
    CHECK(std::abs(exported_solid(world, "a.obj", "--show volumes" + bounds).volume - 5.5 * 8.5 * 3.5) < 1e-6);
    CHECK(mentions(world.read("a.obj"), "mtllib a.mtl\no a_\"b\"__c_volumes\n"));
}

TEST_CASE("an export far from the origin keeps its precision") {
    const BakedShards world(30'000'000);
    check_same_solid(exported_solid(world, "far.glb", "--layer 0"),
                     counted_solid(world.snapshot(), true, 0, world.snapshot().bounds()));
}

TEST_CASE("an export converts units and axes, and fronts stay fronts") {
    const BakedShards world;
    const double volume = 46.5 * 10.5 * 9.5;
    const auto check = [&](const std::string& flags, const Bounds& expected, double scale) {
        const Solid solid = exported_solid(world, "a.glb", "--show volumes " + flags);
        CHECK(solid.bounds == expected);
        CHECK(std::abs(solid.volume - volume * scale * scale * scale) < 1e-6);
    };
    check("--handedness left", {{-40, -5, -4.5}, {6.5, 5.5, 5}}, 1);
    check("--up z", {{-6.5, -4.5, -5.5}, {40, 5, 5}}, 1);
    check("--up z --handedness left --scale 2", {{-13, -9, -10}, {80, 10, 11}}, 2);
}

TEST_CASE("a GLB is converted from the manifest's unit and axes, and an OBJ is not") {
    const BakedShards world;
    world.folder.write("world.toml",
                       "world = { unit = 2, up = 'z', handedness = 'left' }\n" + world.read("world.toml"));
    REQUIRE(world.run("navbake world.toml -o baked").exit_code == 0);
    const Bounds own = world.snapshot().bounds();
    CHECK(exported_solid(world, "a.glb", "--show volumes").bounds == Bounds{{-13, -9, -10}, {80, 10, 11}});
    CHECK(exported_solid(world, "a.obj", "--show volumes").bounds == own);
    CHECK(exported_solid(world, "a.glb", "--show volumes --scale 1 --up y --handedness right").bounds == own);
}

TEST_CASE("an export has the paths of a batch, each in the world as it was then") {
    const BakedRooms world;
    const std::string path = R"({"op": "path", "from": [4, 6, 4], "to": [40, 6, 4]})"
                             "\n";
    world.folder.write("a.jsonl", path +
                                      R"({"op": "unload", "sublevel": "east"})"
                                      "\n" +
                                      path);
    const Outcome outcome = world.run("navquery export baked -o a.obj --batch a.jsonl");
    CHECK(outcome.exit_code == 0);
    CHECK(mentions(world.read("a.obj"), "o east_blocked\n"));
    CHECK(mentions(world.read("a.obj"), "o path_line_1"));
    CHECK(mentions(world.read("a.obj"), "v 40 6 4\n"));
    CHECK(mentions(outcome.err, "path line 3"));
    CHECK(!mentions(outcome.err, "path line 1"));
}

TEST_CASE("an export by component gives one colour to what is joined") {
    const BakedFolder world;
    world.folder.write("world.toml", R"(
        agent = [{ name = "a", radius = 0.25, voxel_size = 1 }]
        sublevel = [{ name = "a", volumes = [{ min = [0, 0, 0], max = [8, 8, 8] }] },
                    { name = "b", volumes = [{ min = [8, 0, 0], max = [99, 8, 8] }] },
                    { name = "c", volumes = [{ min = [0, 0, 20], max = [8, 8, 28] }] }])");
    REQUIRE(world.run("navbake world.toml -o baked").exit_code == 0);
    REQUIRE(world.run("navquery export baked -o a.obj --show free --colour component").exit_code == 0);
    const std::string obj = world.read("a.obj");
    const auto material_of = [&](const std::string& sublevel) {
        const std::size_t start = obj.find("usemtl", obj.find("o " + sublevel + "_free\n"));
        REQUIRE(start != std::string::npos);
        return obj.substr(start, obj.find('\n', start) - start);
    };
    CHECK(material_of("a") == material_of("b"));
    CHECK(material_of("a") != material_of("c"));
}

TEST_CASE("an export has an object for each sublevel and kind, and paths as lines or tubes") {
    const BakedRooms world;
    const std::string ends = " --from 4,6,4 --to 20,6,4";
    const tools::Json path = world.json("navquery path baked" + ends);
    const tools::Json reply = world.json("navquery export baked -o a.obj --show blocked,free --colour sublevel" + ends);
    CHECK(member_at(reply, "objects").dump() ==
          R"(["east blocked","east free","west blocked","west free","path portal"])");
    CHECK(number_at(reply, "lines") + 1 == static_cast<double>(array_at(path, "points").size()));
    CHECK(mentions(world.read("a.obj"), "v 4 6 4\n"));
    CHECK(mentions(world.read("a.mtl"), "newmtl free_sublevel_east\n"));

    const double hexagon = 1.5 * std::sqrt(3.0) * 0.1 * 0.1;
    const Solid tubes = exported_solid(world, "a.glb", "--show paths --tubes 0.1" + ends);
    CHECK(std::abs(tubes.volume - hexagon * number_at(path, "length")) < 1e-3);
}

TEST_CASE("an export has shared space once, names its areas, and draws links") {
    const BakedFolder world;
    world.folder.write("world.toml", R"(
        agent = [{ name = "a", radius = 0.25, voxel_size = 1 }]
        sublevel = [{ name = "a", volumes = [{ min = [0, 0, 0], max = [1000, 1000, 1000] }] },
                    { name = "b", volumes = [{ min = [990, 990, 990], max = [1090, 1090, 1090] }] }]
        modifier = [{ min = [0, 0, 0], max = [10, 10, 10], medium = "water", area = "pool" }]
        link = [{ name = "lift", from = [20, 1, 1], to = [20, 9, 1], action = "ride" }])");
    REQUIRE(world.run("navbake world.toml -o baked").exit_code == 0);
    for (const std::string kind : {"free", "boxes"}) {
        const Solid solid = exported_solid(world, "a.obj", "--colour area --show links," + kind);
        CHECK(std::abs(solid.volume - (1e9 + 1e6 - 1e3)) < 1);
        CHECK(mentions(world.read("a.obj"), "usemtl free_water,_pool\n"));
        CHECK(mentions(world.read("a.obj"), "o links\nusemtl link\nv 20 1 1\nv 20 9 1\nl "));
    }
}

TEST_CASE("obstacles and pieces are exported in their true shapes") {
    const BakedFolder world;
    const std::string corners = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    // The buffer has the corners of one triangle: 0,0,0, then 2,0,0, and then 0,3,0.
    world.folder.write("door.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Door", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [2, 3, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36,
                     "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAQEAAAAAA"}]})");
    world.folder.write("wedge.obj", corners);
    world.folder.write("world.toml", R"(
        agent = [{ name = "a", radius = 0.5 }]
        markers = { collidable_meshes = ["Door"] }
        [[sublevel]]
        name = "low"
        geometry = [{ file = "door.gltf", translate = [60, 0, 0], rotate = [0, 30, 0] },
                    { file = "wedge.obj", piece = "the wedge" }]
        volumes = [{ min = [-8, -8, -8], max = [70, 1, 8] }]
        [[sublevel]]
        name = "high"
        volumes = [{ min = [-8, 1, -8], max = [70, 8, 8] }]
        [[sublevel.entity]]
        at = [10, 0, 0]
        obstacle = { min = [-1, -2, -3], max = [1, 2, 3], rotate = [90, 0, 30] }
        [[sublevel.entity]]
        at = [25, 0, 0]
        obstacle = { min = [-1, -2, -3], max = [1, 2, 3], rotate = [0.5, 0.5, 0.5, 0.5] }
        [[sublevel.entity]]
        at = [40, 0, 0]
        obstacle = { from = [0, 0, 0], to = [0, 3, 4], radius = 1 }
    )");
    REQUIRE(world.run("navbake world.toml -o baked").exit_code == 0);
    const std::string file = GENERATE("a.glb", "a.obj");
    const auto obstacle_at = [&](int x) {
        return exported_solid(world, file, fmt::format("--show obstacles --bounds {},-1,-1,{},1,1", x - 1, x + 1));
    };
    const Vec3 reach{std::numbers::sqrt3 / 2 + 1.5, 0.5 + 1.5 * std::numbers::sqrt3, 2};
    check_same_solid(obstacle_at(10), {88, 48, {Vec3{10, 0, 0} - reach, Vec3{10, 0, 0} + reach}});
    check_same_solid(obstacle_at(25), {88, 48, {{22, -1, -2}, {28, 1, 2}}});
    const double capsule_share = obstacle_at(40).volume / (std::numbers::pi * (5 + 4.0 / 3));
    CHECK(capsule_share > 0.97);
    CHECK(capsule_share < 1);

    const Solid door = obstacle_at(60);
    CHECK(std::abs(door.area - 3) < 1e-5);
    CHECK(distance(door.bounds.min, {60, 0, -1}) < 1e-5);
    CHECK(distance(door.bounds.max, {60 + std::numbers::sqrt3, 3, 0}) < 1e-5);

    const double area = 13 + std::sqrt(61.0);
    check_same_solid(exported_solid(world, file, "--show pieces"), {area, 4, {{0, 0, 0}, {2, 3, 4}}});
    CHECK(mentions(world.read(file), file == "a.glb" ? "piece the wedge" : "piece_the_wedge"));
    check_same_solid(exported_solid(world, file, "--show pieces --handedness left"),
                     {area, 4, {{-2, 0, 0}, {0, 3, 4}}});
    CHECK(world.run("navquery export baked -o a.glb --show obstacles --max-triangles 30").exit_code == 2);
}

TEST_CASE("an export that cannot be made is refused, and the file is left") {
    const BakedShards world;
    world.folder.write("a.glb", "earlier");
    const auto refusal = [&](const std::string& flags) {
        const Outcome outcome = world.run("navquery export baked " + flags);
        CHECK(outcome.exit_code == 2);
        CHECK(world.read("a.glb") == "earlier");
        return outcome.err;
    };
    CHECK(mentions(refusal("-o a.fbx"), "must end in .glb or .obj"));
    CHECK(mentions(refusal("-o a.glb --bounds 90,0,0,99,9,9"), "nothing to export"));
    CHECK(mentions(refusal("-o a.glb --colour area"), "is for free space"));
    CHECK(mentions(refusal("-o a.glb --show paths"), "needs --from and --to"));
    const std::string large = refusal("-o a.glb --max-triangles 300");
    REQUIRE(mentions(large, "more than 300 triangles; give --layer "));
    const std::string offered = large.substr(large.find("--layer "), 9);
    CHECK(number_at(world.json("navquery export baked -o a.glb " + offered), "triangles") <= 300);
}

}  // namespace
}  // namespace nav::test
