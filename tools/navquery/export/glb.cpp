#include <bit>

#include "common/failure.h"
#include "common/json/json.h"
#include "navquery/export/formats.h"

namespace nav::tools {
namespace {

// The numbers that glTF takes from OpenGL.
constexpr int gl_lines = 1;
constexpr int gl_triangles = 4;
constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_vertex_buffer = 34962;
constexpr int gl_index_buffer = 34963;

void append_word(std::string& bytes, std::size_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift & 255);
}

/// The binary chunk, with one view and one accessor for each list.
struct GlbBuffer {
    std::string bytes;
    Json::Array views;
    Json::Array accessors;

    std::size_t add_vectors(const std::vector<Vec3>& vectors) {
        const std::size_t start = bytes.size();
        Bounds bounds;
        for (Vec3 vector : vectors) {
            for (int axis = 0; axis < 3; ++axis) {
                const auto rounded = static_cast<float>(vector[axis]);
                if (!std::isfinite(rounded))
                    fail("the model is too large for 32-bit numbers; check --scale and --tubes");
                append_word(bytes, std::bit_cast<std::uint32_t>(rounded));
                vector[axis] = rounded;
            }
            bounds.add(vector);
        }
        return finish(start, gl_vertex_buffer,
                      Json::Object{{"componentType", gl_float},
                                   {"count", vectors.size()},
                                   {"type", "VEC3"},
                                   {"min", bounds.min},
                                   {"max", bounds.max}});
    }

    std::size_t add_quad_indices(std::size_t quads) {
        const std::size_t start = bytes.size();
        for (std::size_t quad = 0; quad < quads; ++quad) {
            for (const std::size_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) append_word(bytes, 4 * quad + corner);
        }
        return finish(start, gl_index_buffer,
                      Json::Object{{"componentType", gl_unsigned_int}, {"count", 6 * quads}, {"type", "SCALAR"}});
    }

    std::size_t finish(std::size_t start, int target, Json accessor) {
        accessor.set("bufferView", views.size());
        views.emplace_back(Json::Object{
            {"buffer", 0}, {"byteOffset", start}, {"byteLength", bytes.size() - start}, {"target", target}});
        accessors.push_back(std::move(accessor));
        return accessors.size() - 1;
    }
};

Json quad_primitive(GlbBuffer& buffer, const std::vector<Quad>& quads, const Vec3& centre) {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (const Quad& quad : quads) {
        const Vec3 front = cross(quad[1] - quad[0], quad[3] - quad[0]);
        for (const Vec3& corner : quad) positions.push_back(corner - centre);
        normals.insert(normals.end(), quad.size(), length(front) > 0 ? front / length(front) : Vec3{0, 1, 0});
    }
    const Json attributes =
        Json::Object{{"POSITION", buffer.add_vectors(positions)}, {"NORMAL", buffer.add_vectors(normals)}};
    return Json::Object{
        {"mode", gl_triangles}, {"attributes", attributes}, {"indices", buffer.add_quad_indices(quads.size())}};
}

Json triangle_primitive(GlbBuffer& buffer, const std::vector<Triangle>& triangles, const Vec3& centre) {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (const auto& [a, b, c] : triangles) {
        const Vec3 front = cross(b - a, c - a);
        positions.insert(positions.end(), {a - centre, b - centre, c - centre});
        normals.insert(normals.end(), 3, length(front) > 0 ? front / length(front) : Vec3{0, 1, 0});
    }
    const Json attributes =
        Json::Object{{"POSITION", buffer.add_vectors(positions)}, {"NORMAL", buffer.add_vectors(normals)}};
    return Json::Object{{"mode", gl_triangles}, {"attributes", attributes}};
}

Json line_primitive(GlbBuffer& buffer, const std::vector<Segment>& segments, const Vec3& centre) {
    std::vector<Vec3> positions;
    for (const auto& [from, to] : segments) positions.insert(positions.end(), {from - centre, to - centre});
    return Json::Object{{"mode", gl_lines}, {"attributes", Json::Object{{"POSITION", buffer.add_vectors(positions)}}}};
}

Json gltf_mesh(GlbBuffer& buffer, const ModelObject& object, const Vec3& centre) {
    Json::Array primitives;
    for (const auto& [material, shapes] : object.parts) {
        if (!shapes.quads.empty()) {
            primitives.emplace_back(quad_primitive(buffer, shapes.quads, centre)).set("material", material);
        }
        if (!shapes.triangles.empty()) {
            primitives.emplace_back(triangle_primitive(buffer, shapes.triangles, centre)).set("material", material);
        }
        if (!shapes.segments.empty()) {
            primitives.emplace_back(line_primitive(buffer, shapes.segments, centre)).set("material", material);
        }
    }
    return Json::Object{{"name", object.name}, {"primitives", primitives}};
}

Json gltf_material(const Material& material) {
    const auto [red, green, blue] = material.linear_colour();
    const std::vector<double> colour{red, green, blue, material.opacity};
    return Json::Object{{"name", material.name},
                        {"pbrMetallicRoughness", Json::Object{{"baseColorFactor", colour}, {"metallicFactor", 0}}},
                        {"alphaMode", material.opacity < 1 ? "BLEND" : "OPAQUE"},
                        {"doubleSided", material.opacity < 1}};
}

std::string glb_container(std::string json, const std::string& binary) {
    constexpr std::size_t header_bytes = 12 + 8 + 8;
    json.append((4 - json.size() % 4) % 4, ' ');
    const std::size_t size = header_bytes + json.size() + binary.size();
    if (size > std::numeric_limits<std::uint32_t>::max()) fail("a GLB holds at most 4 GiB; export less");
    std::string file = "glTF";
    file.reserve(size);
    for (const std::size_t word : {std::size_t{2}, size, json.size()}) append_word(file, word);
    file.append("JSON").append(json);
    append_word(file, binary.size());
    file.append("BIN").append(1, '\0').append(binary);
    return file;
}

}  // namespace

std::string glb_file(const Model& model) {
    GlbBuffer buffer;
    Json::Array nodes;
    Json::Array meshes;
    Json::Array roots;
    for (const ModelObject& object : model.objects) {
        const Bounds bounds = object.bounds();
        const Vec3 middle = (bounds.min + bounds.max) / 2;
        // A whole number stays exact in importers that read translations as floats.
        const Vec3 centre{std::round(middle.x), std::round(middle.y), std::round(middle.z)};
        roots.emplace_back(nodes.size());
        nodes.emplace_back(Json::Object{{"name", object.name}, {"mesh", meshes.size()}, {"translation", centre}});
        meshes.push_back(gltf_mesh(buffer, object, centre));
    }
    Json::Array materials;
    for (const Material& material : model.materials) materials.push_back(gltf_material(material));
    const auto only = [](Json::Object element) { return Json::Array(1, Json(std::move(element))); };
    const Json document = Json::Object{{"asset", Json::Object{{"version", "2.0"}, {"generator", "navquery export"}}},
                                       {"scene", 0},
                                       {"scenes", only({{"nodes", roots}})},
                                       {"nodes", nodes},
                                       {"meshes", meshes},
                                       {"materials", materials},
                                       {"accessors", buffer.accessors},
                                       {"bufferViews", buffer.views},
                                       {"buffers", only({{"byteLength", buffer.bytes.size()}})}};
    return glb_container(document.dump(), buffer.bytes);
}

}  // namespace nav::tools
