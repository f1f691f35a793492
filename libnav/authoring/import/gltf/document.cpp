#include "authoring/import/gltf/document.h"

#include <algorithm>
#include <array>
#include <climits>
#include <nlohmann/json.hpp>

#include "authoring/import/gltf/json_shape.h"
#include "authoring/import/gltf/json_text.h"
#include "authoring/import/gltf/place.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"

// tinygltf passes over a member of the wrong type, even a whole primitive, without a word, yet gives up on a bad
// image or animation. So it is given only the members that bear on geometry, and only once they are known to be sound.

namespace nav::detail {
namespace {

using Json = nlohmann::json;

json_shapes::Parts with_skin_attributes(json_shapes::Parts parts) {
    for (const auto& [joints, weights] : gltf_skin_attributes) {
        parts.push_back(json_shapes::up_to(joints));
        parts.push_back(json_shapes::up_to(weights));
    }
    return parts;
}

/// The numbers that skins and morph targets hold are not checked as references, because a level can do without them.
JsonShape geometry_shape() {
    using enum JsonShape::Kind;
    using namespace json_shapes;
    const auto size = [&](Name name) { return up_to(name, std::uint64_t{1} << 53); };
    const auto meshopt = [&](Name name) {
        return record(name, {need(index_into("buffer", "buffers")),
                             up_to("byteOffset"),
                             need(up_to("byteLength")),
                             need(up_to("byteStride", 256)),
                             need(up_to("count")),
                             need({text, "mode"}),
                             {text, "filter"}});
    };
    const JsonShape name{label, "name"};
    const JsonShape view = index_into("bufferView", "bufferViews");
    const JsonShape component = need(up_to("componentType"));

    const JsonShape sparse =
        record("sparse", {need(up_to("count")), need(record("indices", {need(view), up_to("byteOffset"), component})),
                          need(record("values", {need(view), up_to("byteOffset")}))});
    const JsonShape draco =
        record(gltf_draco, {need(view), need(record("attributes", with_skin_attributes({up_to("POSITION")})))});
    const JsonShape primitives =
        records("primitives", {need(record("attributes", with_skin_attributes({index_into("POSITION", "accessors")}))),
                               records("targets", {up_to("POSITION")}), index_into("indices", "accessors"),
                               index_into("material", "materials"), up_to("mode", TINYGLTF_MODE_TRIANGLE_FAN),
                               record("extensions", {draco})});
    const JsonShape placements =
        record("attributes", {index_into("TRANSLATION", "accessors"), index_into("ROTATION", "accessors"),
                              index_into("SCALE", "accessors")});
    return record(
        {},
        {
            need(record("asset", {need({text, "version"})})),
            list_of("extensionsRequired", {text}),
            records("buffers", {{text, "uri"}, need(size("byteLength"))}),
            records("bufferViews", {need(index_into("buffer", "buffers")), size("byteOffset"), need(size("byteLength")),
                                    up_to("byteStride", 252),
                                    record("extensions", {meshopt(gltf_meshopt_ext), meshopt(gltf_meshopt_khr)})}),
            records("accessors", {view,
                                  size("byteOffset"),
                                  component,
                                  {flag, "normalized"},
                                  need(size("count")),
                                  need({text, "type"}),
                                  sparse}),
            records("materials", {name}),
            records("meshes", {name, need(primitives), numbers("weights", 0)}),
            records("nodes",
                    {name, index_into("mesh", "meshes"), up_to("skin"), list_of("children", index_into({}, "nodes")),
                     numbers("matrix", 16), numbers("translation", 3), numbers("rotation", 4), numbers("scale", 3),
                     numbers("weights", 0), record("extensions", {record(gltf_instancing, {need(placements)})})}),
            records("skins", {need(list_of("joints", up_to({}))), up_to("inverseBindMatrices")}),
            records("scenes", {list_of("nodes", index_into({}, "nodes"))}),
            index_into("scene", "scenes"),
        });
}

/// Whether a glTF extension is either decoded, or known to neither add nor move a surface.
bool is_extension_understood(std::string_view name) {
    constexpr auto decoded =
        std::to_array<std::string_view>({gltf_draco, gltf_instancing, gltf_meshopt_ext, gltf_meshopt_khr,
                                         "KHR_mesh_quantization", omi_body, omi_shapes, khr_body, khr_shapes});
    if (std::ranges::count(decoded, name) != 0) return true;

    // What follows the vendor's prefix: whole families, and then single extensions.
    constexpr auto families = std::to_array<std::string_view>(
        {"materials_", "texture_", "image_", "packing_", "lights_", "lightmap", "technique", "blend_", "hdri_",
         "environment_", "displaymapping", "audio", "xmp", "animation_"});
    constexpr auto singles = std::to_array<std::string_view>(
        {"blend", "lod", "single_root", "interactivity", "node_visibility", "node_hoverability", "node_selectability",
         "primitive_outline", "mesh_primitive_edge_visibility", "mesh_manifold", "mesh_features", "instance_features",
         "structural_metadata", "geometry_metadata", "stk_metadata"});
    const std::string_view subject = name.substr(name.find('_') + 1);
    if (subject.find("displace") != std::string_view::npos) return false;
    return std::ranges::count(singles, subject) != 0 ||
           std::ranges::any_of(families, [&](std::string_view start) { return subject.starts_with(start); });
}

/// Checks the version and the extensions. This comes before the other checks,
/// which a file of another version or with an unknown extension may well fail.
void check_gltf_features(const Json& root, std::vector<std::string>& warnings) {
    const auto version_at = [&](const char* place) -> std::string {
        const Json::json_pointer member(place);
        if (!root.contains(member)) return "2.0";
        return root[member].is_string() ? root[member].get<std::string>() : root[member].dump();
    };
    const auto is_known = [](const std::string& text) { return text == "2" || (text + ".").starts_with("2.0."); };
    const std::string version = version_at("/asset/version");
    if (!(version + ".").starts_with("2."))
        fail_input("glTF version {} cannot be read; export glTF 2.0", excerpt(version));
    if (const std::string least = version_at("/asset/minVersion"); !is_known(least)) {
        fail_input("asset.minVersion: it needs a reader of glTF {}; export glTF 2.0", excerpt(least));
    }
    if (!is_known(version)) {
        warnings.push_back(
            fmt::format("read version {} as glTF 2.0; geometry in newer forms is left out", excerpt(version)));
    }

    const auto unknown_in = [&](const char* list) {
        std::vector<std::string> unknown;
        if (!root.contains(list)) return unknown;
        for (const Json& name : root[list]) {
            if (name.is_string() && !is_extension_understood(name.get<std::string>())) {
                unknown.push_back(excerpt(name.get<std::string>()));
            }
        }
        return unknown;
    };
    if (const std::vector<std::string> required = unknown_in("extensionsRequired"); !required.empty()) {
        fail_input("the required extension {} is not supported and may change geometry; export without it",
                   required.front());
    }
    for (const std::string& name : unknown_in("extensionsUsed")) {
        warnings.push_back(fmt::format("ignored the extension {}; if it adds or moves geometry, that is missed", name));
    }
}

/// Copies that differ only in an application's own attributes all lie where their node is.
void drop_unplaced_instancing(Json& node) {
    if (!node.contains("extensions")) return;
    const Json::json_pointer place(fmt::format("/extensions/{}/attributes", gltf_instancing));
    if (!node.contains(place)) return;
    const Json& attributes = node[place];
    if (!attributes.is_object() || attributes.empty()) return;
    for (auto attribute = attributes.begin(); attribute != attributes.end(); ++attribute) {
        if (!attribute.key().starts_with('_')) return;
    }
    node.erase("extensions");
}

/// Returns, for each node, whether `MSFT_lod` lists it as a coarser version of another.
std::vector<bool> coarse_nodes(const Json& nodes) {
    const Json::json_pointer place("/extensions/MSFT_lod/ids");
    std::vector<bool> coarse(nodes.size());
    for (std::size_t node = 0; nodes.is_array() && node < nodes.size(); ++node) {
        // Nodes that list each other must not all be left out.
        if (coarse[node] || !nodes[node].contains(place)) continue;
        for (const Json& id : nodes[node][place]) {
            if (id.is_number() && id >= 0 && id < nodes.size() && id != node) coarse[id.get<std::size_t>()] = true;
        }
    }
    return coarse;
}

/// Checks the rules that a `JsonShape` cannot express, which tinygltf would ignore or report without a place.
void check_gltf_values(Json& root) {
    const auto check_each = [&](const char* list, const auto& check) {
        for (std::size_t i = 0; i < root[list].size(); ++i) inside_element(list, i, [&] { check(root[list][i]); });
    };
    check_each("nodes", [](const Json& node) {
        if (node.contains("matrix") &&
            (node.contains("translation") || node.contains("rotation") || node.contains("scale"))) {
            fail_input("it has both a matrix and a translation, rotation or scale");
        }
    });
    check_each("bufferViews", [](const Json& view) {
        if (const int stride = view.value("byteStride", 0); stride % 4 != 0) {
            fail_input("its byteStride of {} is not a multiple of 4", stride);
        }
    });
    check_each("accessors", [](const Json& accessor) {
        constexpr std::array<std::string_view, 7> types{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
        const auto type = accessor["type"].get<std::string>();
        if (std::ranges::count(types, type) == 0) fail_input("there is no type {}", excerpt(type));
        const auto component = accessor["componentType"].get<int>();
        if (component < TINYGLTF_COMPONENT_TYPE_BYTE || component > TINYGLTF_COMPONENT_TYPE_DOUBLE) {
            fail_input("there is no componentType {}", component);
        }
    });
}

/// Moves what tinygltf is not to handle into `document`, and returns the rest as JSON.
std::string sift_gltf_json(std::string_view text, GltfDocument& document) {
    Json root = parse_gltf_json(valid_utf8(text));
    check_gltf_features(root, document.warnings);
    document.physics = guarded([&] { return read_gltf_physics(root); });
    if (const auto nodes = root.find("nodes"); nodes != root.end()) {
        document.coarse_nodes = coarse_nodes(*nodes);
        for (Json& node : *nodes) {
            document.node_extras.push_back(node.contains("extras") ? node["extras"].dump() : "");
            drop_unplaced_instancing(node);
        }
    }
    check_json_shape(root, geometry_shape(), root);
    check_gltf_values(root);

    for (const Json& buffer : root["buffers"]) {
        document.buffers.push_back({buffer.value("uri", ""), buffer["byteLength"].get<std::uint64_t>()});
    }
    root.erase("buffers");
    for (Json& mesh : root["meshes"]) {
        for (Json& primitive : mesh["primitives"]) {
            if (primitive.contains("indices")) primitive["attributes"][gltf_indices_key] = primitive["indices"];
            primitive.erase("indices");
        }
    }
    return root.dump();
}

}  // namespace

GltfDocument parse_gltf_document(std::string_view json) {
    GltfDocument document;
    const std::string sifted = sift_gltf_json(json, document);
    if (sifted.size() > UINT_MAX) fail(ErrorCode::limit_exceeded, "the JSON is over the limit of 4 GiB");
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &error, &warning, sifted.data(),
                                                  static_cast<unsigned>(sifted.size()), "")) {
        fail_input("the glTF is not valid: {}", excerpt(trimmed(error)));
    }
    return document;
}

}  // namespace nav::detail
