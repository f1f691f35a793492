#pragma once

#include "import/gltf/buffers.h"
#include "import/vertex_picker.h"

namespace nav::detail {

/// How many triangles a primitive declares, without reading any. Points and lines have none.
std::uint64_t declared_triangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

/// The vertices and triangles of a primitive that declares some. Throws `Failure`.
Mesh read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers,
                    VertexPicker& picker);

}  // namespace nav::detail
