#pragma once

#include <tiny_gltf.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "authoring/import/gltf/physics.h"
#include "base/bytes.h"
#include "nav/result.h"

// The files of this folder throw `Failure` with a place such as "meshes[2].primitives[0]"; `parse_gltf` adds the file.

namespace nav::detail {

constexpr const char* gltf_draco = "KHR_draco_mesh_compression";
constexpr const char* gltf_instancing = "EXT_mesh_gpu_instancing";
constexpr const char* gltf_meshopt_ext = "EXT_meshopt_compression";
constexpr const char* gltf_meshopt_khr = "KHR_meshopt_compression";

/// Each pair of attributes gives a vertex four joints of a skin.
constexpr std::array<std::array<const char*, 2>, 8> gltf_skin_attributes{{{"JOINTS_0", "WEIGHTS_0"},
                                                                          {"JOINTS_1", "WEIGHTS_1"},
                                                                          {"JOINTS_2", "WEIGHTS_2"},
                                                                          {"JOINTS_3", "WEIGHTS_3"},
                                                                          {"JOINTS_4", "WEIGHTS_4"},
                                                                          {"JOINTS_5", "WEIGHTS_5"},
                                                                          {"JOINTS_6", "WEIGHTS_6"},
                                                                          {"JOINTS_7", "WEIGHTS_7"}}};

struct GltfBuffer {
    std::string uri;
    std::uint64_t size = 0;
};

/// The parts of a glTF file that bear on geometry. Every member has its proper type, and every reference from one
/// part to another is in range; byte ranges are not checked yet.
struct GltfDocument {
    /// The model has no buffers or extras. A primitive's `indices` is among its attributes, as `gltf_indices_key`.
    tinygltf::Model model;
    std::vector<GltfBuffer> buffers;
    std::vector<std::string> node_extras;  ///< JSON, or empty.
    /// For each node, whether it is a coarser level of detail of another.
    std::vector<bool> coarse_nodes;
    /// A fault in the colliders is kept for later, because most bakes do not use them.
    Result<GltfPhysics> physics = GltfPhysics();
    std::vector<std::string> warnings;  ///< These lack the file's name in front.
};

/// tinygltf refuses indices that have no buffer view, as Draco's and sparse ones do, but lets attributes pass.
constexpr const char* gltf_indices_key = "indices";

GltfDocument parse_gltf_document(std::string_view json);

/// A member of an extension that the document has checked to be a whole number.
inline int integer_member(const tinygltf::Value& object, const std::string& name, int fallback = -1) {
    return object.Has(name) ? object.Get(name).GetNumberAsInt() : fallback;
}

}  // namespace nav::detail
