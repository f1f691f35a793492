#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.h"

// The files of this folder throw `Failure` with a place such as "meshes[2].primitives[0]"; `parse_gltf` adds the file.

namespace nav::detail {

constexpr const char* gltf_draco = "KHR_draco_mesh_compression";
constexpr const char* gltf_instancing = "EXT_mesh_gpu_instancing";
constexpr const char* gltf_meshopt_ext = "EXT_meshopt_compression";
constexpr const char* gltf_meshopt_khr = "KHR_meshopt_compression";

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
    std::vector<std::string> warnings;     ///< These lack the file's name in front.
};

/// tinygltf refuses indices that have no buffer view, as Draco's and sparse ones do, but lets attributes pass.
constexpr const char* gltf_indices_key = "indices";

GltfDocument parse_gltf_document(std::string_view json);

/// A member of an extension that the document has checked to be a whole number.
inline int integer_member(const tinygltf::Value& object, const std::string& name, int fallback = -1) {
    return object.Has(name) ? object.Get(name).GetNumberAsInt() : fallback;
}

}  // namespace nav::detail
