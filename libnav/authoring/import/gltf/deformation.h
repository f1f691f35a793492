// Morph targets and skins, in the pose that the file's default weights and its nodes' transforms give.
#pragma once

#include <functional>
#include <optional>

#include "authoring/import/gltf/accessor.h"
#include "authoring/import/gltf/hierarchy.h"

namespace nav::detail {

/// How a node deforms its mesh.
struct GltfPose {
    std::vector<double> weights;
    /// With a skin, each joint maps the mesh's space to the file's, and the node's own transform does not apply.
    std::vector<Transform> joints;
    /// This places the vertices of a skinned mesh that no joint moves.
    Transform unweighted;
};

/// Returns the morph weights of a node that has a mesh, or none if all are zero.
std::vector<double> morph_weights(const tinygltf::Model& model, const tinygltf::Node& node);

/// Returns the pose of a node of the scene that has a mesh. Throws `Failure`.
GltfPose pose_of(const tinygltf::Model& model, GltfBuffers& buffers, const GltfHierarchy& scene, std::int32_t place);

/// Moves the vertices of one primitive into a pose, which must outlive it. Members throw `Failure`.
class PrimitiveDeformer {
public:
    /// Gives the four values of a vertex in one attribute.
    using Attribute = std::function<std::array<double, 4>(std::uint32_t vertex)>;

    /// `skin` holds the attributes that `skin_attributes_of` names.
    PrimitiveDeformer(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers,
                      const GltfPose& pose, std::size_t vertices, std::vector<Attribute> skin);

    [[nodiscard]] Vec3 moved(Vec3 position, std::uint32_t vertex) const;

private:
    const GltfPose& pose_;
    std::vector<std::pair<double, GltfAccessor>> targets_;
    std::vector<Attribute> skin_;
};

/// Returns the names of a primitive's attributes that the pose needs: those of joints and of weights in turn.
std::vector<const char*> skin_attributes_of(const tinygltf::Primitive& primitive, const GltfPose& pose);

/// Opens an accessor whose number has not been checked, and which must have `least_size` elements. Throws `Failure`.
GltfAccessor open_unchecked_accessor(const tinygltf::Model& model, GltfBuffers& buffers, int index, int type,
                                     std::size_t least_size);

}  // namespace nav::detail
