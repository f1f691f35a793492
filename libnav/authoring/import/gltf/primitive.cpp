#include "authoring/import/gltf/primitive.h"

#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/accessor.h"
#include "authoring/import/gltf/draco.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

/// Returns the accessor of an attribute, or -1 if the primitive has none.
int accessor_of(const tinygltf::Primitive& primitive, const char* attribute) {
    const auto found = primitive.attributes.find(attribute);
    return found == primitive.attributes.end() ? -1 : found->second;
}

/// An accessor without data is all zeros to glTF, but here it means that the surface has been lost.
GltfAccessor filled_accessor(const tinygltf::Model& model, GltfBuffers& buffers, int index, int type) {
    const tinygltf::Accessor& accessor = model.accessors[index];
    if (accessor.bufferView < 0 && !accessor.sparse.isSparse) fail_input("accessors[{}]: it has no data", index);
    return {model, buffers, index, type};
}

Vec3 checked_vertex(const Vec3& p, std::uint32_t vertex) {
    if (within_coordinate_limit(p)) return p;
    fail_input("vertex {} is ({:g}, {:g}, {:g}), but coordinates must be numbers within {:g} of zero", vertex, p.x, p.y,
               p.z, max_coordinate);
}

/// Which of a primitive's corners make its triangle number `i`.
std::array<std::size_t, 3> corners_of_triangle(int mode, std::size_t i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {i + 1, i + 2, 0};
    return {3 * i, 3 * i + 1, 3 * i + 2};
}

struct PlainPrimitive {
    PlainPrimitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers)
        : positions(filled_accessor(model, buffers, accessor_of(primitive, "POSITION"), TINYGLTF_TYPE_VEC3)) {
        if (const int index = accessor_of(primitive, gltf_indices_key); index >= 0) {
            indices = filled_accessor(model, buffers, index, TINYGLTF_TYPE_SCALAR);
        }
    }

    [[nodiscard]] std::size_t corners() const { return indices ? indices->size() : positions.size(); }

    GltfAccessor positions;
    std::optional<GltfAccessor> indices;
};

Mesh read_plain_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers,
                          const GltfPose& pose, VertexPicker& picker) {
    const PlainPrimitive plain(model, primitive, buffers);
    const GltfAccessor& positions = plain.positions;
    const std::size_t corners = plain.corners();
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners % 3 != 0 : corners < 3) {
        fail_input("its {} corners do not make whole triangles", corners);
    }
    const auto vertex_of = [&](std::size_t corner) {
        const std::uint32_t vertex =
            plain.indices ? plain.indices->integer(corner) : static_cast<std::uint32_t>(corner);
        if (vertex >= positions.size())
            fail_input("index {} is {}, but there are {} vertices", corner, vertex, positions.size());
        return vertex;
    };
    Mesh mesh;
    mesh.triangles.resize(declared_triangles(model, primitive));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = corners_of_triangle(primitive.mode, i);
        mesh.triangles[i] = {vertex_of(a), vertex_of(b), vertex_of(c)};
    }
    std::vector<PrimitiveDeformer::Attribute> skin;
    for (const char* name : skin_attributes_of(primitive, pose)) {
        const GltfAccessor values =
            open_unchecked_accessor(model, buffers, accessor_of(primitive, name), TINYGLTF_TYPE_VEC4, positions.size());
        skin.emplace_back([values](std::uint32_t vertex) {
            return std::array{values.component(vertex, 0), values.component(vertex, 1), values.component(vertex, 2),
                              values.component(vertex, 3)};
        });
    }
    const PrimitiveDeformer deformer(model, primitive, buffers, pose, positions.size(), std::move(skin));
    picker.pick(mesh, positions.size(), [&](std::uint32_t vertex) {
        return checked_vertex(deformer.moved(positions.vector(vertex), vertex), vertex);
    });
    return mesh;
}

Mesh read_draco_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers,
                          const GltfPose& pose, VertexPicker& picker) {
    const tinygltf::Accessor& positions = model.accessors[accessor_of(primitive, "POSITION")];
    const tinygltf::Value& draco = primitive.extensions.at(gltf_draco);
    std::vector<std::uint32_t> ids;
    const auto add_id = [&](const char* attribute, std::string_view meaning) {
        const int id = draco.Has("attributes") ? integer_member(draco.Get("attributes"), attribute) : -1;
        if (id < 0) fail_input("its Draco data has no {}", meaning);
        ids.push_back(id);
    };
    add_id("POSITION", "positions");
    for (const char* name : skin_attributes_of(primitive, pose)) add_id(name, name);
    if (positions.sparse.isSparse && positions.bufferView < 0) fail_input("its Draco positions cannot also be sparse");
    const auto reserve = [&](std::uint64_t decompressed, std::uint64_t working) {
        buffers.reserve_decompressed(decompressed);
        buffers.budget().spend(working);
    };
    const bool by_point = ids.size() > 1 || !pose.weights.empty();
    DracoSurface surface = decode_draco(buffers.view(integer_member(draco, "bufferView")), ids, by_point, reserve);
    Mesh mesh = std::move(surface.mesh);
    const std::vector<Vec3> stored = std::exchange(mesh.vertices, {});
    std::vector<PrimitiveDeformer::Attribute> skin;
    skin.reserve(surface.attributes.size());
    for (const auto& values : surface.attributes)
        skin.emplace_back([&values](std::uint32_t vertex) { return values[vertex]; });
    const PrimitiveDeformer deformer(model, primitive, buffers, pose, stored.size(), std::move(skin));
    picker.pick(mesh, stored.size(), [&](std::uint32_t vertex) {
        Vec3 p = stored[vertex];
        for (int axis = 0; axis < 3 && positions.normalized; ++axis)
            p[axis] = normalized_component(p[axis], positions.componentType);
        return checked_vertex(deformer.moved(p, vertex), vertex);
    });
    return mesh;
}

}  // namespace

std::uint64_t declared_triangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
    const int positions = accessor_of(primitive, "POSITION");
    const int indices = accessor_of(primitive, gltf_indices_key);
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions < 0) return 0;
    const std::uint64_t corners = model.accessors[indices >= 0 ? indices : positions].count;
    // Part of a triangle counts, so that it is read and refused.
    return primitive.mode == TINYGLTF_MODE_TRIANGLES || corners < 3 ? (corners + 2) / 3 : corners - 2;
}

bool has_surface(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
    const bool compressed = primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.extensions.contains(gltf_draco);
    return compressed ? accessor_of(primitive, "POSITION") >= 0 : declared_triangles(model, primitive) > 0;
}

void reserve_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers) {
    if (primitive.extensions.contains(gltf_draco)) return;
    const PlainPrimitive plain(model, primitive, buffers);
    buffers.budget().spend(declared_triangles(model, primitive) * 3 * sizeof(std::uint32_t) +
                           std::min(plain.corners(), plain.positions.size()) * sizeof(Vec3));
}

Mesh read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, GltfBuffers& buffers,
                    const GltfPose& pose, VertexPicker& picker) {
    const auto read = primitive.extensions.contains(gltf_draco) ? read_draco_primitive : read_plain_primitive;
    return read(model, primitive, buffers, pose, picker);
}

}  // namespace nav::detail
