#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "geometry/transform.h"
#include "nav/geometry.h"

namespace nav::detail {

/// Triangles that share one set of names. Every index is valid and every coordinate finite.
struct Mesh {
    std::vector<Vec3> vertices;  ///< Only those that triangles use.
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

/// Reads an OBJ, glTF or GLB file, by its extension in any case. Throws `Failure`. Safe on many threads at once.
/// A glTF's buffers may be anywhere under the folder above its own, or under `project` if that is given.
Scene import_scene(const std::filesystem::path& file, const std::filesystem::path& project = {});

/// Appends an instance's triangles, moved by `placement` after its own transform. Fronts stay fronts in a mirror.
void append_triangles(const Scene& scene, const MeshInstance& instance, const Transform& placement,
                      std::vector<Triangle>& triangles);

Bounds vertex_bounds(const Mesh& mesh);

struct SceneMeasures {
    std::uint64_t triangles = 0;
    double area = 0;
    Bounds bounds;
};

/// Of all instances, as placed in the file.
SceneMeasures measure(const Scene& scene);

}  // namespace nav::detail
