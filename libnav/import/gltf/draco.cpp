#include "import/gltf/draco.h"

#include <draco/compression/decode.h>

#include "core/failure.h"
#include "core/text.h"

namespace nav::detail {
namespace {

std::unique_ptr<draco::Mesh> unpack_draco(ByteView packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) fail("its Draco data is damaged: {}", excerpt(decoded.status().error_msg_string()));
        return std::move(decoded).value();
    } catch (const std::bad_alloc&) {
        fail("its Draco data is damaged, or too large for memory");
    } catch (const std::length_error&) {
        fail("its Draco data is damaged");
    }
}

}  // namespace

Mesh decode_draco(ByteView packed, std::uint32_t position_id) {
    const std::unique_ptr<draco::Mesh> source = unpack_draco(packed);
    const draco::PointAttribute* positions = source->GetAttributeByUniqueId(position_id);
    if (positions == nullptr || positions->num_components() != 3) fail("its Draco data has no positions");

    Mesh mesh;
    mesh.vertices.reserve(positions->size());
    for (std::uint32_t i = 0; i < positions->size(); ++i) {
        std::array<double, 3> value{};
        if (!positions->ConvertValue(draco::AttributeValueIndex(i), 3, value.data())) {
            fail("vertex {} of its Draco data is damaged", i);
        }
        mesh.vertices.push_back({value[0], value[1], value[2]});
    }
    const auto vertex_of = [&](draco::PointIndex point) {
        if (point.value() >= source->num_points() || positions->mapped_index(point).value() >= positions->size()) {
            fail("its Draco data has an index out of range");
        }
        return positions->mapped_index(point).value();
    };
    mesh.triangles.reserve(source->num_faces());
    for (std::uint32_t i = 0; i < source->num_faces(); ++i) {
        const draco::Mesh::Face& face = source->face(draco::FaceIndex(i));
        mesh.triangles.push_back({vertex_of(face[0]), vertex_of(face[1]), vertex_of(face[2])});
    }
    return mesh;
}

}  // namespace nav::detail
