#pragma once

#include <functional>
#include <span>

#include "authoring/import/gltf/hierarchy.h"

namespace nav::detail {

/// What `add_colliders` needs of the reader. Each function throws `Failure`.
struct ColliderHost {
    /// Returns the scene's meshes that make up a mesh of the document, and reads them if need be.
    std::function<std::vector<std::uint32_t>(int mesh)> parts_of;
    /// Adds a mesh to the scene, and returns its number.
    std::function<std::uint32_t(Mesh)> add_mesh;
    /// Adds an instance to the scene, if it is within the file's limits.
    std::function<void(const MeshInstance&)> place;
    std::function<void(std::string_view)> warn;
};

/// Marks the nodes that are bodies. Returns, for each node, whether it belongs to a moving body or a trigger.
std::vector<bool> mark_bodies(const GltfPhysics& physics, GltfHierarchy& hierarchy);

/// Adds the surfaces of the collision shapes of the scene's nodes. Throws `Failure`.
void add_colliders(const GltfDocument& document, const GltfHierarchy& hierarchy, const Scene& scene,
                   const ColliderHost& host);

}  // namespace nav::detail
