#pragma once

#include <string_view>

namespace nav::detail {

constexpr const char* gltf_draco = "KHR_draco_mesh_compression";
constexpr const char* gltf_instancing = "EXT_mesh_gpu_instancing";
constexpr const char* gltf_meshopt_ext = "EXT_meshopt_compression";
constexpr const char* gltf_meshopt_khr = "KHR_meshopt_compression";

/// Whether a glTF extension is either decoded, or known to neither add nor move a surface.
bool is_extension_understood(std::string_view name);

}  // namespace nav::detail
