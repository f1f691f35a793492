#pragma once

#include <string>
#include <vector>

#include "authoring/import/gltf/reader.h"
#include "base/bytes.h"
#include "import/readers.h"

namespace nav::test {

template <class T>
std::string packed(std::initializer_list<T> values) {
    return std::string(detail::as_text(std::as_bytes(std::span(values))));
}

/// A unit square, with more accessors for tests to wire in.
struct GltfSample {
    std::string json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"name": "floor", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "stone"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
                      {"bufferView": 2, "componentType": 5120, "count": 1, "type": "VEC4", "normalized": true},
                      {"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3", "byteOffset": 12}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 6},
                        {"buffer": 0, "byteOffset": 56, "byteLength": 4}],
        "buffers": [{"byteLength": 60}]})";
    std::string binary = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
                         packed<std::int8_t>({0, 1, 2, 1, 3, 2, 0, 0, 0, 0, -128, 0});

    /// Replaces the first `from` in the JSON.
    [[nodiscard]] GltfSample with(const std::string& from, const std::string& to) const {
        GltfSample changed = *this;
        changed.json.replace(json.find(from), from.size(), to);
        return changed;
    }
    [[nodiscard]] GltfSample with_node(const std::string& members) const { return with(R"("mesh": 0)", members); }
    [[nodiscard]] GltfSample with_instances(const std::string& attributes) const {
        return with_node(R"("mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {)" + attributes +
                         "}}}");
    }
    [[nodiscard]] GltfSample with_uri(const std::string& uri) const {
        return with(R"("byteLength": 60)", R"("byteLength": 60, "uri": ")" + uri + "\"");
    }
    /// Puts a Draco stream in place of the square's data.
    [[nodiscard]] GltfSample with_draco(const std::string& stream) const {
        const std::string size = std::to_string(stream.size());
        GltfSample changed =
            with(R"("material": 0)",
                 R"("extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})")
                .with(R"("byteLength": 48)", R"("byteLength":)" + size)
                .with(R"("byteLength": 60)", R"("byteLength":)" + size);
        changed.binary = stream;
        return changed;
    }
    /// Makes an accessor, which is found by its `count`, claim `claimed` elements and store none but the first.
    [[nodiscard]] GltfSample with_sparse(int view, int component, int count, const std::string& claimed) const {
        return with(
            fmt::format(R"("bufferView": {}, "componentType": {}, "count": {})", view, component, count),
            fmt::format(R"("componentType": {}, "count": {}, )", component, claimed) +
                R"("sparse": {"count": 1, "values": {"bufferView": 0}, "indices": {"bufferView": 1, "componentType": 5121}})");
    }
    [[nodiscard]] std::string glb() const {
        const auto word = [](std::size_t value) { return packed({static_cast<std::uint32_t>(value)}); };
        const std::string chunks =
            word(json.size()) + "JSON" + json + word(binary.size()) + std::string("BIN\0", 4) + binary;
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }
    [[nodiscard]] detail::Scene read() const { return detail::parse_gltf(glb(), "a.glb"); }
    [[nodiscard]] std::vector<Triangle> triangles() const { return placed_triangles(read()); }
};

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

}  // namespace nav::test
