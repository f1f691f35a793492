#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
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
};

/// A glTF node of the scene, with or without a mesh.
struct SceneNode {
    std::string name;
    std::int32_t parent = -1;  ///< An earlier node, or -1.
    Transform transform;       ///< From the node's space to the file's.
    std::string extras;        ///< As JSON, or empty.
};

struct MeshInstance {
    std::uint32_t mesh = 0;
    std::int32_t node = -1;  ///< -1 in an OBJ file.
    Transform transform;     ///< From the mesh's space to the file's.
};

/// The geometry of one level file. Instances are not expanded, so it takes memory in proportion to the file.
struct Scene {
    std::vector<Mesh> meshes;
    std::vector<SceneNode> nodes;
    std::vector<MeshInstance> instances;
    /// The other files that the geometry came from, such as a glTF's buffers, relative to this one's folder.
    std::vector<std::filesystem::path> companions;
    std::vector<std::string> warnings;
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

struct SceneMeasures {
    std::uint64_t triangles = 0;
    double area = 0;
    Bounds bounds;
};

/// Measures all instances, as they are placed in the file.
SceneMeasures measure(const Scene& scene);

}  // namespace nav::detail
