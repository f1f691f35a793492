#include <fmt/format.h>

#include <set>

#include "bake/project.h"
#include "nav/cells.h"
#include "nav/entities.h"

namespace nav::detail {
namespace {

struct ColliderProject : Project {
    /// Writes level.gltf, with a list of shapes under one of the two extensions.
    void write_level(const std::string& nodes, const std::string& shapes = "",
                     const std::string& extension = "OMI_physics_shape") const {
        write_gltf("level.gltf", nodes + R"(], "extensions": {")" + extension + R"(": {"shapes": [)" + shapes +
                                     R"(]}}, "cameras": [)");
    }

    static std::string manifest(const std::string& collision, const std::string& file = "level.gltf") {
        return "[collision]\n" + collision + "\n[[sublevel]]\nname = 'level'\ngeometry = ['" + file +
               "']\nvolumes = [{ min = [-12, -12, -12], max = [12, 12, 12] }]\n";
    }

    /// Returns the box around the baked triangles of each named part.
    [[nodiscard]] std::map<std::string, Bounds> baked(const std::string& collision,
                                                      const std::string& file = "level.gltf") const {
        std::map<std::string, Bounds> parts;
        const Snapshot world = bake(manifest(collision, file));
        unwrap(for_each_triangle(world, world.bounds(), [&](const CollisionTriangle& one) {
            parts[std::string(one.part)].add(bounds_of(one.triangle));
        }));
        return parts;
    }

    [[nodiscard]] Strings baked_names(const std::string& collision, const std::string& file = "level.gltf") const {
        Strings names;
        for (const auto& part : baked(collision, file)) names.push_back(part.first);
        return names;
    }
};

std::string omi_node(const std::string& name, const std::string& body, const std::string& rest = "") {
    return fmt::format(R"({{"name": "{}", {} "extensions": {{"OMI_physics_body": {{{}}}}}}})", name, rest, body);
}

std::string khr_node(const std::string& name, const std::string& body, const std::string& rest = "") {
    return fmt::format(R"({{"name": "{}", {} "extensions": {{"KHR_physics_rigid_bodies": {{{}}}}}}})", name, rest,
                       body);
}

void check_half_sizes(const Bounds& box, const Vec3& half) {
    CAPTURE(box.min, box.max, half);
    CHECK(distance(box.max, half) < 1e-9);
    CHECK(length(box.min + half) < 1e-9);
}

TEST_CASE("the collision source chooses between meshes and colliders") {
    ColliderProject project;
    const std::string shape = R"("collider": {"shape": 0})";
    project.write_level(R"({"name": "Decal", "mesh": 0},)" +
                            omi_node("Wall", R"("motion": {"type": "static"})", R"("children": [2],)") + "," +
                            omi_node("CollisionShape3D", shape) + "," +
                            omi_node("Crate", R"("motion": {"type": "dynamic"})", R"("mesh": 0, "children": [4],)") +
                            "," + omi_node("Shape", shape) + "," + omi_node("Alarm", R"("trigger": {"shape": 0})") +
                            "," + omi_node("Lift", R"("type": "kinematic")", R"("children": [7],)") + "," +
                            omi_node("Platform", shape),
                        R"({"type": "box"})");
    CHECK(project.baked_names("") == Strings{"Crate", "Decal"});
    CHECK(project.baked_names("source = 'colliders'") == Strings{"Wall"});
    CHECK(project.baked_names("source = 'both'") == Strings{"Decal", "Wall"});
    CHECK(project.baked_names("source = 'both'\nexclude = ['Wall']") == Strings{"Decal"});

    project.plan(ColliderProject::manifest(""));
    check_mentions(project.warnings.at(0),
                   R"(level.gltf: has colliders, which are not baked; to bake them, give source = "colliders")");
    project.plan(ColliderProject::manifest("source = 'meshes'"));
    CHECK(project.warnings.empty());
    project.plan(ColliderProject::manifest("source = 'colliders'", "room.obj"));
    check_mentions(project.warnings.at(0), "room.obj: has no colliders");
    check_mentions(project.error(ColliderProject::manifest("source = 'collider'")), "world.toml:5");
}

TEST_CASE("every kind of shape has the size that its extension gives it") {
    const ColliderProject project;
    const auto omi = [&](const std::string& shape) {
        project.write_level(omi_node("It", R"("collider": {"shape": 0})"), shape);
        return project.baked("source = 'colliders'").at("It");
    };
    check_half_sizes(omi(R"({"type": "box", "box": {"size": [2, 4, 6]}})"), {1, 2, 3});
    check_half_sizes(omi(R"({"type": "sphere", "sphere": {"radius": 3}})"), {3, 3, 3});
    check_half_sizes(omi(R"({"type": "capsule", "capsule": {"radius": 1, "height": 6}})"), {1, 3, 1});
    check_half_sizes(omi(R"({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 6}})"),
                     {1, 4, 1});
    check_half_sizes(omi(R"({"type": "cylinder", "cylinder": {"radius": 2, "height": 6}})"), {2, 3, 2});
    check_half_sizes(omi(R"({"type": "convex", "convex": {"mesh": 1}})"), {1, 0, 1});
    check_half_sizes(omi(R"({"type": "trimesh", "trimesh": {"mesh": 1}})"), {1, 0, 1});

    const auto khr = [&](const std::string& geometry, const std::string& shape = "") {
        project.write_level(
            khr_node("It", R"("collider": {"geometry": {)" + geometry + "}}", R"("scale": [2, 2, 2],)") +
                R"(, {"mesh": 0, "scale": [3, 1, 1]},)" +
                khr_node("Ball", R"("motion": {}, "collider": {"geometry": {"mesh": 0}})"),
            shape, "KHR_implicit_shapes");
        const auto parts = project.baked("source = 'colliders'");
        CHECK(parts.size() == 1);
        return parts.at("It");
    };
    check_half_sizes(khr(R"("shape": 0)", R"({"type": "capsule", "capsule": {}})"), {0.5, 1, 0.5});
    check_half_sizes(khr(R"("shape": 0)", R"({"type": "cylinder", "cylinder": {"radiusTop": 0, "radiusBottom": 2}})"),
                     {4, 0.5, 4});
    check_half_sizes(khr(R"("shape": 0)", R"({"type": "plane", "plane": {"sizeX": 3, "sizeZ": 5}})"), {3, 0, 5});
    check_half_sizes(khr(R"("mesh": 0)"), {2, 0, 2});
    check_half_sizes(khr(R"("node": 1, "convexHull": true)"), {6, 0, 2});
}

TEST_CASE("a fault in the colliders stops only the bakes that use them") {
    ColliderProject project;
    const std::string nodes = R"({"name": "Floor", "mesh": 0},)" + omi_node("It", R"("collider": {"shape": 0})");
    for (const auto& [shape, message] : std::map<std::string, std::string>{
             {"", "nodes[1]: there is no OMI_physics_shape.shapes[0]"},
             {R"({"type": "torus"})", "a shape of type 'torus' is not supported"},
             {R"({"type": "sphere", "sphere": {"radius": -1}})", "shapes[0].sphere.radius: expected a length"},
             {R"({"type": "box", "box": {"size": [1e300, 1, 1]}})", "nodes[1]: it puts its mesh at coordinates"},
             {R"({"type": "convex", "convex": {"mesh": 7}})", "there is no meshes[7]"}}) {
        project.write_level(nodes, shape);
        CHECK(project.baked_names("") == Strings{"Floor"});
        check_mentions(project.error(ColliderProject::manifest("source = 'both'")), message);
    }
}

TEST_CASE("a marker takes its box from its shape, which does not obstruct") {
    ColliderProject project;
    project.write_level(
        omi_node("NavVolume", R"("trigger": {"nodes": [1]})", R"("children": [1],)") + "," +
            omi_node("Zone", R"("trigger": {"shape": 0})") + "," + R"({"name": "Door", "mesh": 0, "children": [3]},)" +
            omi_node("StaticBody3D", R"("motion": {"type": "static"})", R"("children": [4],)") + "," +
            omi_node("CollisionShape3D", R"("collider": {"shape": 1})"),
        R"({"type": "box", "box": {"size": [20, 10, 8]}}, {"type": "box", "box": {"size": [2, 4, 1]}})");
    const BakePlan plan = project.plan(
        "[collision]\nsource = 'colliders'\n[markers]\nvolumes = ['NavVolume*']\ncollidables = ['Door*']\n"
        "[[sublevel]]\nname = 'level'\ngeometry = ['level.gltf']\nvolumes = []\n");
    check_half_sizes(plan.index.sublevels.at(0).volumes.at(0), {10, 5, 4});
    check_half_sizes(plan.index.entities.at(0).obstacle.value().bounds, {1, 2, 0.5});
    CHECK(plan.jobs.at(0).inputs.empty());
}

/// An OBJ object of level triangles, one at each of these places along x.
std::string obj_object(const std::string& name, std::initializer_list<double> places) {
    std::string text = "o " + name + "\n";
    for (const double x : places) text += fmt::format("v {0} 0 0\nv {1} 0 0\nv {0} 0 1\nf -3 -2 -1\n", x, x + 1);
    return text;
}

TEST_CASE("collision meshes replace the mesh that they are named after, and no other") {
    const ColliderProject project;
    project.write("unreal.obj", obj_object("Wall", {0}) + obj_object("UCX_Wall_01", {0}) + obj_object("Wall.001", {1}) +
                                    obj_object("Rock", {4}) + obj_object("UBX_Rock", {9}) + obj_object("Tree_02", {6}) +
                                    obj_object("usp_Tree_02", {6}));
    CHECK(project.baked_names("naming = 'unreal'", "unreal.obj") ==
          Strings{"Rock", "UBX_Rock", "UCX_Wall_01", "Wall.001", "usp_Tree_02"});
    CHECK(project.baked("naming = 'unreal'", "unreal.obj").at("usp_Tree_02").max.y > 0.7);
    CHECK(project.baked_names("naming = 'unreal'\nsource = 'colliders'", "unreal.obj") ==
          Strings{"UBX_Rock", "UCX_Wall_01", "usp_Tree_02"});
    CHECK(project.baked_names("naming = 'godot'", "unreal.obj").size() == 7);

    project.write("godot.obj", obj_object("Wall", {0}) + obj_object("Wall-colonly", {0}) + obj_object("Ramp-col", {2}) +
                                   obj_object("Bush", {4}) + obj_object("Guide-noimp", {6}));
    CHECK(project.baked_names("naming = 'godot'", "godot.obj") == Strings{"Bush", "Ramp-col", "Wall-colonly"});
}

TEST_CASE("Godot makes one hull of an object, and Unreal one of each piece") {
    const ColliderProject project;
    project.write("posts.obj", obj_object("UCX_Posts-convcol", {-8, 8}));
    const auto is_filled = [&](const std::string& collision) {
        return status_between(project.bake(ColliderProject::manifest(collision, "posts.obj")), {0, 0, 0.5},
                              {0, 5, 0}) != PathStatus::found;
    };
    CHECK(is_filled("naming = 'godot'"));
    CHECK(!is_filled("naming = 'unreal'"));
    CHECK(!is_filled(""));
}

TEST_CASE("an object that a rule judges by an inherited material is named") {
    ColliderProject project;
    project.write("level.obj", "usemtl foliage\n" + obj_object("Grass", {0}) + obj_object("Wall", {3}) +
                                   "usemtl foliage\n" + obj_object("Fern", {6}));
    project.plan(ColliderProject::manifest("exclude = [{ material = 'foliage' }]", "level.obj"));
    REQUIRE(project.warnings.size() == 1);
    check_mentions(project.warnings[0], "'Wall' has no material of its own and inherits 'foliage'");
    project.plan(ColliderProject::manifest("exclude = ['Wall', { material = 'foliage' }]", "level.obj"));
    CHECK(project.warnings.empty());
}

}  // namespace
}  // namespace nav::detail
