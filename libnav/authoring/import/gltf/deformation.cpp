#include "authoring/import/gltf/deformation.h"

#include <algorithm>

#include "authoring/import/gltf/place.h"

namespace nav::detail {

std::vector<double> morph_weights(const tinygltf::Model& model, const tinygltf::Node& node) {
    const std::vector<double>& weights = node.weights.empty() ? model.meshes[node.mesh].weights : node.weights;
    return std::ranges::any_of(weights, [](double weight) { return weight != 0; }) ? weights : std::vector<double>();
}

GltfAccessor open_unchecked_accessor(const tinygltf::Model& model, GltfBuffers& buffers, int index, int type,
                                     std::size_t least_size) {
    if (index >= std::ssize(model.accessors))
        fail_input("there is no accessors[{}]; the file has {}", index, model.accessors.size());
    GltfAccessor accessor(model, buffers, index, type);
    if (accessor.size() < least_size)
        fail_input("accessors[{}]: it has {} elements, not {}", index, accessor.size(), least_size);
    return accessor;
}

GltfPose pose_of(const tinygltf::Model& model, GltfBuffers& buffers, const GltfHierarchy& scene, std::int32_t place) {
    const tinygltf::Node& node = model.nodes[scene.sources[place]];
    GltfPose pose{.weights = morph_weights(model, node), .unweighted = scene.nodes[place].transform};
    if (node.skin < 0) return pose;
    if (node.skin >= std::ssize(model.skins))
        fail_input("there is no skins[{}]; the file has {}", node.skin, model.skins.size());

    inside_element("skins", node.skin, [&] {
        const tinygltf::Skin& skin = model.skins[node.skin];
        if (skin.joints.empty()) fail_input("it has no joints");
        for (const int joint : skin.joints) {
            if (joint >= std::ssize(scene.places) || scene.places[joint] < 0)
                fail_input("its joint nodes[{}] is not in the scene", joint);
            pose.joints.push_back(scene.nodes[scene.places[joint]].transform);
        }
        if (skin.inverseBindMatrices < 0) return;
        const GltfAccessor binds =
            open_unchecked_accessor(model, buffers, skin.inverseBindMatrices, TINYGLTF_TYPE_MAT4, skin.joints.size());
        for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
            const auto column = [&](std::size_t first) {
                return Vec3{binds.component(joint, first), binds.component(joint, first + 1),
                            binds.component(joint, first + 2)};
            };
            pose.joints[joint] = pose.joints[joint] * Transform{column(0), column(4), column(8), column(12)};
        }
    });
    return pose;
}

std::vector<const char*> skin_attributes_of(const tinygltf::Primitive& primitive, const GltfPose& pose) {
    std::vector<const char*> names;
    for (const auto& [joints, weights] : gltf_skin_attributes) {
        if (pose.joints.empty() || !primitive.attributes.contains(joints) || !primitive.attributes.contains(weights))
            continue;
        names.insert(names.end(), {joints, weights});
    }
    return names;
}

PrimitiveDeformer::PrimitiveDeformer(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                     GltfBuffers& buffers, const GltfPose& pose, std::size_t vertices,
                                     std::vector<Attribute> skin)
    : pose_(pose), skin_(std::move(skin)) {
    for (std::size_t i = 0; i < std::min(pose.weights.size(), primitive.targets.size()); ++i) {
        const auto offsets = primitive.targets[i].find("POSITION");
        if (pose.weights[i] == 0 || offsets == primitive.targets[i].end()) continue;
        // A target takes no memory, but is paid for so that many of them cannot make a small file slow.
        buffers.budget().spend(vertices);
        targets_.emplace_back(pose.weights[i],
                              open_unchecked_accessor(model, buffers, offsets->second, TINYGLTF_TYPE_VEC3, vertices));
    }
}

Vec3 PrimitiveDeformer::moved(Vec3 position, std::uint32_t vertex) const {
    for (const auto& [weight, offsets] : targets_) position = position + offsets.vector(vertex) * weight;
    if (pose_.joints.empty()) return position;

    Vec3 sum;
    double total = 0;
    for (std::size_t set = 0; set < skin_.size(); set += 2) {
        const std::array<double, 4> joints = skin_[set](vertex);
        const std::array<double, 4> weights = skin_[set + 1](vertex);
        for (std::size_t i = 0; i < 4; ++i) {
            if (weights[i] == 0) continue;
            const bool exists = joints[i] >= 0 && joints[i] < static_cast<double>(pose_.joints.size());
            if (!exists)
                fail_input("vertex {} has joint {}, but the skin has {}", vertex, joints[i], pose_.joints.size());
            sum = sum + pose_.joints[static_cast<std::size_t>(joints[i])].point(position) * weights[i];
            total += weights[i];
        }
    }
    // Weights that were stored as integers, or rounded, do not add up to 1.
    return total == 0 ? pose_.unweighted.point(position) : sum / total;
}

}  // namespace nav::detail
