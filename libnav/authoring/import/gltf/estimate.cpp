#include "authoring/import/estimate.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "authoring/import/gltf/document.h"
#include "authoring/text/text.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "platform/process_memory.h"

// The factors are the sizes of the reader's structures, with the allocator's overhead and the growth of vectors.

namespace nav::detail {
namespace {

/// The text is held as read and as decoded, and the parser holds a long string, such as a data URI, twice more.
constexpr double json_copies = 4;
/// tinygltf has a structure for each primitive, and for each element of the top-level lists.
constexpr double model_element_bytes = 760;

/// Returns the JSON of a glTF or GLB file, and sets `size` to its length. It is left unread if it is too large to
/// parse.
std::string read_gltf_json(const EstimateRequest& request, double& size) {
    constexpr std::size_t glb_json_length_at = 12;
    constexpr std::size_t glb_json_at = 20;
    std::string text;
    bool first = true;
    size = request.size;
    read_blocks(request.file, estimate_block_bytes, [&](ByteView bytes) {
        std::string_view block = as_text(bytes);
        if (std::exchange(first, false) && block.starts_with("glTF") && block.size() >= glb_json_at) {
            std::uint32_t declared = 0;
            std::memcpy(&declared, &block[glb_json_length_at], sizeof declared);
            size = std::min<double>(size, declared);
            block.remove_prefix(glb_json_at);
        }
        if (json_copies * size > request.room) return;
        text += block.substr(0, static_cast<std::size_t>(size) - text.size());
    });
    // Some exporters pad a GLB's JSON with zeros, which would look like binary data.
    if (size < request.size) text.erase(text.find_last_not_of('\0') + 1);
    return valid_utf8(decode_text(std::move(text), utf8_of(request.file)));
}

/// The memory of the parsed tree, judged by the text's punctuation.
double json_tree_bytes(std::string_view text) {
    const auto count = [&](char c) { return static_cast<double>(std::ranges::count(text, c)); };
    return 22 * count(',') + 24 * (count(':') + count('"')) + 70 * (count('{') + count('['));
}

/// Follows the keys. The file has not been checked, so whatever is missing or of the wrong type is null.
const nlohmann::json& json_at(const nlohmann::json& value, const auto& key, const auto&... keys) {
    static const nlohmann::json missing;
    const nlohmann::json& member = value.contains(key) ? value[key] : missing;
    if constexpr (sizeof...(keys) == 0) {
        return member;
    } else {
        return json_at(member, keys...);
    }
}

double json_amount(const nlohmann::json& value) {
    return value.is_number() ? std::clamp(value.get<double>(), 0.0, 1e15) : 0;
}

bool indexes(const nlohmann::json& index, const nlohmann::json& list) {
    return index.is_number() && list.is_array() && index >= 0 && index < list.size();
}

/// The memory of the buffers that are opened, and of the views that are decompressed.
double gltf_buffer_bytes(const nlohmann::json& root) {
    double bytes = 0;
    for (const nlohmann::json& buffer : json_at(root, "buffers")) {
        const auto* uri = json_at(buffer, "uri").get_ptr<const std::string*>();
        if (uri != nullptr) bytes += json_amount(json_at(buffer, "byteLength")) + 2 * static_cast<double>(uri->size());
    }
    for (const nlohmann::json& view : json_at(root, "bufferViews")) {
        for (const nlohmann::json& meshopt : json_at(view, "extensions")) {
            bytes += json_amount(json_at(meshopt, "count")) * json_amount(json_at(meshopt, "byteStride"));
        }
    }
    return bytes;
}

/// `parsing` is the memory that the file and its parsed JSON take together.
ImportEstimate estimate_declared(const nlohmann::json& root, double file_bytes, double parsing) {
    const nlohmann::json& accessors = json_at(root, "accessors");
    const nlohmann::json& meshes = json_at(root, "meshes");
    const auto count_of = [&](const nlohmann::json& index) {
        return indexes(index, accessors) ? json_amount(json_at(accessors[index.get<std::size_t>()], "count")) : 0;
    };
    // A material's structure is larger than the others by this much.
    double model = 1640 * static_cast<double>(json_at(root, "materials").size());
    for (const nlohmann::json& list : root) model += model_element_bytes * static_cast<double>(list.size());

    double scene = 0;
    double largest_scratch = 0;
    double instances = 0;
    double names = 0;
    std::vector<bool> counted(meshes.size());
    for (const nlohmann::json& node : json_at(root, "nodes")) {
        const double named = node.contains("name") ? 1 : 0;
        scene += 200;
        names += named;
        if (!indexes(json_at(node, "mesh"), meshes)) continue;
        const auto mesh = node["mesh"].get<std::size_t>();
        const nlohmann::json& primitives = json_at(meshes[mesh], "primitives");
        double copies = 1;
        for (const nlohmann::json& accessor : json_at(node, "extensions", gltf_instancing, "attributes")) {
            copies = count_of(accessor);
        }
        instances += copies * static_cast<double>(primitives.size());
        names += named * static_cast<double>(primitives.size());
        if (counted[mesh]) continue;
        counted[mesh] = true;
        for (const nlohmann::json& primitive : primitives) {
            const double vertices = count_of(json_at(primitive, "attributes", "POSITION"));
            const double corners = primitive.contains("indices") ? count_of(primitive["indices"]) : vertices;
            const bool strip_or_fan = json_amount(json_at(primitive, "mode")) > 4;
            const bool draco = json_at(primitive, "extensions").contains(gltf_draco);
            const double bytes = (strip_or_fan ? corners : corners / 3) * 12 + std::min(vertices, corners) * 24;
            largest_scratch = std::max(largest_scratch, draco ? 3 * bytes + vertices * 64 : vertices * 32);
            scene += bytes + 300;
            model += model_element_bytes;
            names += 1;
        }
    }
    scene += instances * 112;
    const double reading = file_bytes + gltf_buffer_bytes(root) + model + scene + largest_scratch;
    // A scan is held twice while it is encoded.
    const double scan = names * scan_bytes_per_name;
    return {std::max({parsing + 1.5 * model, reading, scene + instances * 32 + 2 * scan}), scan};
}

}  // namespace

ImportEstimate estimate_gltf(const EstimateRequest& request) {
    double json_size = 0;
    const std::string text = read_gltf_json(request, json_size);
    const double tree = json_tree_bytes(text);
    const double parsing = request.size + json_copies * json_size + tree;
    if (json_copies * json_size + tree > request.room) {
        // There is no room to parse it, so every object is taken to become one of tinygltf's structures.
        return {parsing + 1.5 * model_element_bytes * static_cast<double>(std::ranges::count(text, '{'))};
    }
    const ImportEstimate estimate =
        estimate_declared(nlohmann::json::parse(text, nullptr, false), request.size, parsing);
    // The tree leaves a heap of small freed blocks, which an import on another thread could not use.
    if (tree > request.negligible) return_freed_memory();
    return estimate;
}

}  // namespace nav::detail
