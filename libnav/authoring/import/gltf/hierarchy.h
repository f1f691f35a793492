#pragma once

#include "authoring/import/gltf/document.h"
#include "authoring/import/scene.h"

namespace nav::detail {

/// The nodes of a glTF's default scene, depth first.
struct GltfHierarchy {
    std::vector<SceneNode> nodes;
    std::vector<int> sources;  ///< Each node's index in the document.
};

/// Throws `Failure` unless the nodes form trees.
GltfHierarchy default_scene_of(const GltfDocument& document);

/// Scales, rotates by the quaternion (x, y, z, w), and then translates. Throws `Failure` if the quaternion is zero.
Transform composed_transform(const Vec3& translation, const std::array<double, 4>& rotation, const Vec3& scale);

}  // namespace nav::detail
