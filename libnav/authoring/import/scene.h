#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "geometry/transform.h"
#include "nav/geometry.h"

namespace nav::detail {

class Workers;

/// Triangles that share one set of names. Every index is valid and every coordinate finite.
struct Mesh {
    std::vector<Vec3> vertices;  ///< Only vertices that a triangle uses.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::string object;               ///< An OBJ object or a glTF mesh.
    std::vector<std::string> groups;  ///< OBJ groups.
    std::string material;
    /// Whether some of an OBJ's faces have their material only because an earlier object or group had it.
    bool inherits_material = false;
};

/// A glTF node of the scene, with or without a mesh.
struct SceneNode {
    std::string name;
    std::int32_t parent = -1;  ///< An earlier node, or -1.
    Transform transform;       ///< From the node's space to the file's.
    std::string extras;        ///< As JSON, or empty.
    /// Whether the file marks the node as a physics body, which owns the collision shapes below it.
    bool is_body = false;
};

/// What a placed mesh is to a game's physics. The manifest decides which roles obstruct.
enum class MeshRole : std::uint8_t {
    drawn,
    drawn_loose,  ///< It is drawn, and belongs to a moving body or a trigger.
    collider,
    loose_shape,       ///< It is the shape of a moving body or a trigger.
    fitted_by_unreal,  ///< It is the solid shape that Unreal makes of a drawn mesh, because of that mesh's name.
    fitted_by_godot,
};

constexpr bool is_drawn(MeshRole role) {
    return role == MeshRole::drawn || role == MeshRole::drawn_loose;
}
constexpr bool is_physics_shape(MeshRole role) {
    return role == MeshRole::collider || role == MeshRole::loose_shape;
}

struct MeshInstance {
    std::uint32_t mesh = 0;
    std::int32_t node = -1;  ///< -1 in an OBJ file.
    Transform transform;     ///< From the mesh's space to the file's.
    MeshRole role = MeshRole::drawn;
};

/// The geometry of one level file. Instances are not expanded, so it takes memory in proportion to the file.
struct Scene {
    std::vector<Mesh> meshes;
    std::vector<SceneNode> nodes;
    std::vector<MeshInstance> instances;
    /// The other files that the geometry came from, such as a glTF's buffers, relative to this one's folder.
    std::vector<std::filesystem::path> companions;
    std::vector<std::string> warnings;
    /// Why the file's colliders could not be read, without the file's name, or empty. It matters only if they are used.
    std::string collider_fault;
};

/// Whether the file's extension, in any case, is that of a mesh format in the table of formats.cpp.
bool is_scene_file(const std::filesystem::path& file);

/// Reads a mesh file in the format of its extension. Throws `Failure`. It may be called on many threads at once.
/// A glTF's buffers may be anywhere under the folder above its own, or under `project` if that is given.
/// A large file is parsed on `workers`, or on this thread if that is null; the result is the same.
Scene import_scene(const std::filesystem::path& file, const std::filesystem::path& project = {},
                   Workers* workers = nullptr);

/// Appends an instance's triangles, moved by `placement` after its own transform. A mirror keeps their front sides.
void append_triangles(const Scene& scene, const MeshInstance& instance, const Transform& placement,
                      std::vector<Triangle>& triangles);

Bounds vertex_bounds(const Mesh& mesh);

/// Returns the vertices of these meshes of the scene.
std::vector<Vec3> vertices_of(const Scene& scene, std::span<const std::uint32_t> meshes);

void append_mesh(const Mesh& piece, Mesh& whole);

struct SceneMeasures {
    std::uint64_t triangles = 0;
    double area = 0;
    Bounds bounds;
};

/// Measures the drawn instances, as they are placed in the file.
SceneMeasures measure(const Scene& scene);

}  // namespace nav::detail
