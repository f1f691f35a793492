#include "authoring/import/gltf/draco.h"

#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <set>

#include "base/failure.h"
#include "base/message.h"

// Draco allocates whatever its stream asks for. So the counts are read here first, as the Draco Bitstream
// Specification 2.2 lays them out, and the library is kept from the parts that geometry does not need.

namespace nav::detail {
namespace {

class DracoCursor {
public:
    explicit DracoCursor(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] std::string_view rest() const { return rest_; }

    std::string_view take(std::uint64_t count) {
        if (count > rest_.size()) fail_input("its Draco data is damaged: it ends too early");
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    std::uint64_t byte() { return static_cast<unsigned char>(take(1).front()); }

    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 35; shift += 7) {
            const std::uint64_t part = byte();
            value |= (part & 0x7F) << shift;
            if (part < 0x80) return value;
        }
        fail_input("its Draco data is damaged: a count is too large");
    }

    void skip_metadata() {
        for (std::uint64_t attributes = varint(); attributes > 0; --attributes) {
            varint();
            skip_tree();
        }
        skip_tree();
    }

private:
    /// A table of named values, followed by its named subtrees.
    void skip_tree() {
        for (std::uint64_t pending = 0;; --pending) {
            for (std::uint64_t entries = varint(); entries > 0; --entries) {
                take(byte());
                take(varint());
            }
            pending += varint();
            if (pending == 0) return;
            take(byte());
        }
    }

    std::string_view rest_;
};

struct DecodedDraco {
    std::unique_ptr<draco::Mesh> mesh = std::make_unique<draco::Mesh>();
    /// The wanted attributes, which belong to `mesh`. Quantised values are left as integers.
    std::vector<draco::PointAttribute*> attributes;
};

/// Decodes attributes only as far as the wanted ones, and only once their size is allowed.
template <class Decoder>
class AttributeDecoder : public Decoder {
public:
    /// The first of `ids` is that of the positions.
    AttributeDecoder(std::span<const std::uint32_t> ids, const DracoReserve& reserve) : ids_(ids), reserve_(reserve) {}

    DecodedDraco decode(std::string_view stream) try {
        draco::DecoderBuffer buffer;
        buffer.Init(stream.data(), stream.size());
        const draco::Status status = this->Decode(settings_, &buffer, result_.mesh.get());
        if (!status.ok()) fail_input("its Draco data is damaged: {}", excerpt(status.error_msg_string()));
        return std::move(result_);
    } catch (const std::length_error&) {
        fail_input("its Draco data is damaged");
    }

protected:
    bool DecodeAllAttributes() override {  // NOLINT(readability-identifier-naming)
        const draco::PointCloud& cloud = *this->point_cloud();
        std::set<int> waiting;
        for (const std::uint32_t id : ids_) {
            const int attribute = cloud.GetAttributeIdByUniqueId(id);
            if (attribute < 0) fail_input("its Draco data has no {}", waiting.empty() ? "positions" : "skin");
            waiting.insert(attribute);
            result_.attributes.push_back(result_.mesh->attribute(attribute));
        }
        settings_.SetGlobalBool("skip_attribute_transform", result_.attributes[0]->data_type() == draco::DT_FLOAT32);
        for (int i = 0; i < this->num_attributes_decoders() && !waiting.empty(); ++i) {
            // The decoder is this object's own, but the base class hands it out as a constant.
            auto& group = const_cast<draco::AttributesDecoderInterface&>(*this->attributes_decoder(i));
            for (int j = 0; j < group.GetNumAttributes(); ++j) {
                const auto stride = static_cast<std::uint64_t>(cloud.attribute(group.GetAttributeId(j))->byte_stride());
                reserve_(stride * cloud.num_points(), (4 * stride + 8) * cloud.num_points());
                waiting.erase(group.GetAttributeId(j));
            }
            if (!group.DecodeAttributes(this->buffer())) return false;
        }
        return waiting.empty();
    }

private:
    std::span<const std::uint32_t> ids_;
    const DracoReserve& reserve_;
    draco::DecoderOptions settings_;
    DecodedDraco result_;
};

DecodedDraco unpack_draco(ByteView packed, std::span<const std::uint32_t> ids, const DracoReserve& reserve) {
    DracoCursor cursor(as_text(packed));
    if (cursor.take(5) != "DRACO") fail_input("its Draco data is damaged: it does not start with 'DRACO'");
    const std::uint64_t major = cursor.byte();
    const std::uint64_t minor = cursor.byte();
    if (cursor.byte() != draco::TRIANGULAR_MESH) fail_input("its Draco data holds no triangles");
    if (major != 2 || minor != 2) fail_input("its Draco data is of version {}.{}, but glTF uses 2.2", major, minor);
    const std::uint64_t method = cursor.byte();
    std::string stream(as_text(packed).substr(0, packed.size() - cursor.rest().size()));
    cursor.byte();
    const bool has_metadata = (cursor.byte() << 8 & METADATA_FLAG_MASK) != 0;
    if (has_metadata) cursor.skip_metadata();
    stream.append(2, '\0').append(cursor.rest());

    constexpr std::uint64_t face_bytes = sizeof(draco::Mesh::Face);
    if (method == draco::MESH_SEQUENTIAL_ENCODING) {
        const std::uint64_t faces = cursor.varint();
        reserve(face_bytes * faces, 3 * face_bytes * faces + sizeof(Vec3) * cursor.varint());
        return AttributeDecoder<draco::MeshSequentialDecoder>(ids, reserve).decode(stream);
    }
    if (method != draco::MESH_EDGEBREAKER_ENCODING)
        fail_input("its Draco data is damaged: there is no method {}", method);
    cursor.byte();
    const std::uint64_t vertices = cursor.varint();
    const std::uint64_t faces = cursor.varint();
    // Each attribute with seams of its own has tables of all corners, as the positions have.
    const std::uint64_t tables = 2 + cursor.byte();
    reserve(face_bytes * faces, tables * 3 * face_bytes * faces + sizeof(Vec3) * vertices);
    return AttributeDecoder<draco::MeshEdgebreakerDecoder>(ids, reserve).decode(stream);
}

/// Reads the values of an attribute that has at most four components.
class DracoValues {
public:
    explicit DracoValues(draco::PointAttribute& attribute)
        : attribute_(attribute), quantised_(grid_.InitFromAttribute(attribute)) {
        // The accessor says whether integers are normalised, and Draco would do it a second time.
        attribute.set_normalized(false);
    }

    [[nodiscard]] std::array<double, 4> at(std::uint32_t index) const {
        std::array<double, 4> value{};
        const std::int8_t count = attribute_.num_components();
        if (count > 4 || !attribute_.ConvertValue(draco::AttributeValueIndex(index), count, value.data())) {
            fail_input("vertex {} of its Draco data is damaged", index);
        }
        if (!quantised_) return value;
        // Draco can do this itself, but some builds of it fuse the product with the sum, which changes the last bit.
        const float step = grid_.range() / static_cast<float>((std::uint64_t{1} << grid_.quantization_bits()) - 1);
        for (int i = 0; i < count; ++i) value[i] = static_cast<float>(value[i]) * step + grid_.min_value(i);
        return value;
    }

    [[nodiscard]] std::uint32_t index_of(draco::PointIndex point) const {
        const std::uint32_t index = attribute_.mapped_index(point).value();
        if (index >= attribute_.size()) fail_input("its Draco data has an index out of range");
        return index;
    }

private:
    const draco::PointAttribute& attribute_;
    draco::AttributeQuantizationTransform grid_;
    bool quantised_;
};

}  // namespace

DracoSurface decode_draco(ByteView packed, std::span<const std::uint32_t> ids, bool by_point,
                          const DracoReserve& reserve) {
    const DecodedDraco unpacked = unpack_draco(packed, ids, reserve);
    const draco::Mesh& source = *unpacked.mesh;
    if (unpacked.attributes[0]->num_components() != 3) fail_input("its Draco data has no positions");
    const DracoValues positions(*unpacked.attributes[0]);

    DracoSurface surface;
    const auto count = static_cast<std::uint32_t>(by_point ? source.num_points() : unpacked.attributes[0]->size());
    surface.mesh.vertices.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto value = positions.at(by_point ? positions.index_of(draco::PointIndex(i)) : i);
        surface.mesh.vertices.push_back({value[0], value[1], value[2]});
    }
    for (draco::PointAttribute* attribute : std::span(unpacked.attributes).subspan(1)) {
        const DracoValues values(*attribute);
        reserve(0, std::uint64_t{count} * sizeof(values.at(0)));
        auto& of_points = surface.attributes.emplace_back();
        for (std::uint32_t i = 0; i < count; ++i) of_points.push_back(values.at(values.index_of(draco::PointIndex(i))));
    }

    const auto vertex_of = [&](draco::PointIndex point) {
        if (point.value() >= source.num_points()) fail_input("its Draco data has an index out of range");
        return by_point ? point.value() : positions.index_of(point);
    };
    surface.mesh.triangles.reserve(source.num_faces());
    for (std::uint32_t i = 0; i < source.num_faces(); ++i) {
        const draco::Mesh::Face& face = source.face(draco::FaceIndex(i));
        surface.mesh.triangles.push_back({vertex_of(face[0]), vertex_of(face[1]), vertex_of(face[2])});
    }
    return surface;
}

}  // namespace nav::detail
