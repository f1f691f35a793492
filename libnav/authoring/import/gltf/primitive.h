#pragma once

#include "authoring/import/gltf/buffers.h"
#include "authoring/import/gltf/deformation.h"
#include "authoring/import/vertex_picker.h"

namespace nav::detail {

/// How many triangles a primitive declares, without reading any. Points and lines have none.
std::uint64_t declared_triangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

/// Whether a primitive declares triangles, or has Draco data, which may hold some whatever is declared.
bool has_surface(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

/// Checks the accessors of a primitive that has a surface, and spends from the budget what `read_primitive` will
/// allocate for them. Draco data is paid for as it is read. Throws `Failure`.
void reserve_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers);

/// The vertices and triangles of a primitive that has a surface, in a pose. Throws `Failure`.
Mesh read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers,
                    const GltfPose& pose, VertexPicker& picker);

}  // namespace nav::detail
