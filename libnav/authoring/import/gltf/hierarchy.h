#pragma once

#include "authoring/import/gltf/document.h"
#include "authoring/import/scene.h"

namespace nav::detail {

/// The nodes of a glTF's default scene, depth first, without the coarser levels of detail.
struct GltfHierarchy {
    std::vector<SceneNode> nodes;
    std::vector<int> sources;  ///< Each node's index in the document.
    /// For each node of the document, its position in `nodes`, or -1.
    std::vector<std::int32_t> places;
};

/// Throws `Failure` unless the nodes form trees.
GltfHierarchy default_scene_of(const GltfDocument& document);

/// Maps a node's space to its parent's. Throws `Failure`.
Transform local_transform(const tinygltf::Node& node);

/// Scales, rotates by the quaternion (x, y, z, w), and then translates. Throws `Failure` if the quaternion is zero.
Transform composed_transform(const Vec3& translation, const std::array<double, 4>& rotation, const Vec3& scale);

}  // namespace nav::detail
