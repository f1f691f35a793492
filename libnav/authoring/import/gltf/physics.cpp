#include "authoring/import/gltf/physics.h"

#include <algorithm>

#include "authoring/import/gltf/json_shape.h"
#include "authoring/import/gltf/place.h"
#include "base/message.h"

namespace nav::detail {
namespace {

using PhysicsJson = nlohmann::json;

JsonShape shapes_extension_shape() {
    using enum JsonShape::Kind;
    using namespace json_shapes;
    const Parts round{{length, "height"}, {length, "radius"}, {length, "radiusBottom"}, {length, "radiusTop"}};
    const Parts from_mesh{need(index_into("mesh", "meshes"))};
    return record({}, {records("shapes", {need({text, "type"}), record("box", {numbers("size", 3)}),
                                          record("sphere", round), record("capsule", round), record("cylinder", round),
                                          record("plane", {{length, "sizeX"}, {length, "sizeZ"}}),
                                          record("convex", from_mesh), record("trimesh", from_mesh)})});
}

JsonShape body_extension_shape() {
    using enum JsonShape::Kind;
    using namespace json_shapes;
    const JsonShape geometry = record(
        "geometry", {up_to("shape"), index_into("mesh", "meshes"), index_into("node", "nodes"), {flag, "convexHull"}});
    // OMI spells "no shape" as -1.
    const Parts holder{{number, "shape"}, geometry};
    return record(
        {},
        {{text, "type"}, record("motion", {{text, "type"}}), record("collider", holder), record("trigger", holder)});
}

/// Returns a checked copy of an extension of `owner`, or null if it has none.
PhysicsJson checked_extension(const PhysicsJson& owner, const char* name, const JsonShape& shape,
                              const PhysicsJson& root) {
    if (!owner.contains("extensions") || !owner["extensions"].contains(name)) return {};
    PhysicsJson wrapped{{name, owner["extensions"][name]}};
    check_json_shape(wrapped, json_shapes::record({}, {json_shapes::record(name, shape.parts)}), root);
    return wrapped[name];
}

/// The two families differ in their default sizes. OMI's first form gave a capsule one radius and its whole height.
GltfShape round_shape(const std::string& type, const PhysicsJson& sizes, bool is_omi) {
    const double radius = sizes.value("radius", is_omi || type == "sphere" ? 0.5 : 0.25);
    GltfShape shape{.kind = type == "cylinder" ? GltfShape::Kind::cylinder : GltfShape::Kind::capsule,
                    .bottom_radius = sizes.value("radiusBottom", radius),
                    .top_radius = sizes.value("radiusTop", radius)};
    if (type == "cylinder") {
        shape.height = sizes.value("height", is_omi ? 2 : 0.5);
    } else if (type == "capsule" && is_omi && sizes.contains("radius") && !sizes.contains("radiusTop")) {
        shape.height = std::max(0.0, sizes.value("height", 2.0) - 2 * radius);
    } else if (type == "capsule") {
        shape.height = sizes.value("height", is_omi ? 1 : 0.5);
    }
    return shape;
}

GltfShape listed_shape(const PhysicsJson& described, bool is_omi) {
    const auto type = described["type"].get<std::string>();
    const PhysicsJson sizes = type == "type" ? PhysicsJson() : described.value(type, PhysicsJson::object());
    if (type == "box") {
        const auto size = sizes.value("size", std::array{1.0, 1.0, 1.0});
        return {.size = {size[0], size[1], size[2]}};
    }
    if (type == "plane") {
        if (!sizes.contains("sizeX") || !sizes.contains("sizeZ")) return {.kind = GltfShape::Kind::endless_plane};
        return {.size = {sizes["sizeX"].get<double>(), 0, sizes["sizeZ"].get<double>()}};
    }
    if (type == "sphere" || type == "capsule" || type == "cylinder") return round_shape(type, sizes, is_omi);
    if (type != "convex" && type != "trimesh") fail_input("a shape of type {} is not supported", excerpt(type));
    if (!sizes.contains("mesh")) fail_input("'{}' is missing", type);
    return {.kind = GltfShape::Kind::mesh, .source = sizes["mesh"].get<int>(), .convex = type == "convex"};
}

/// One family of extensions: that of a node's body, and that of the document's list of shapes.
class PhysicsFamily {
public:
    PhysicsFamily(const PhysicsJson& root, bool is_omi)
        : root_(root),
          is_omi_(is_omi),
          shapes_name_(is_omi ? omi_shapes : khr_shapes),
          shapes_(checked_extension(root, shapes_name_, shapes_extension_shape(), root)["shapes"]) {}

    [[nodiscard]] std::optional<GltfBody> body_of(const PhysicsJson& node) const {
        PhysicsJson body = checked_extension(node, is_omi_ ? omi_body : khr_body, body_shape_, root_);
        if (body.is_null()) return std::nullopt;
        const GltfBody::Motion motion = motion_of(body);
        return GltfBody{motion, shape_of(body["collider"]), shape_of(body["trigger"])};
    }

private:
    [[nodiscard]] GltfBody::Motion motion_of(const PhysicsJson& body) const {
        using enum GltfBody::Motion;
        // In KHR's family, only a body that moves has a motion. OMI's first form had the type outside it.
        const std::string type =
            body.contains("motion") ? body["motion"].value("type", "dynamic") : body.value("type", "");
        if (type == "static" && is_omi_) return fixed;
        if (type == "trigger") return trigger;
        if (!type.empty()) return moving;
        return body.contains("trigger") && !body.contains("collider") ? trigger : unstated;
    }

    [[nodiscard]] std::optional<GltfShape> shape_of(const PhysicsJson& holder) const {
        if (holder.is_null()) return std::nullopt;
        const PhysicsJson& geometry = holder.contains("geometry") ? holder["geometry"] : holder;
        if (const double number = geometry.value("shape", -1.0); number != -1) {
            if (number < 0 || number >= static_cast<double>(shapes_.size()) || number != std::floor(number)) {
                fail_input("there is no {}.shapes[{}]; the file has {}", shapes_name_, number, shapes_.size());
            }
            const auto position = static_cast<std::size_t>(number);
            return inside_element(fmt::format("{}.shapes", shapes_name_), position,
                                  [&] { return listed_shape(shapes_[position], is_omi_); });
        }
        if (!geometry.contains("mesh") && !geometry.contains("node")) return std::nullopt;
        const bool is_mesh = geometry.contains("mesh");
        return GltfShape{.kind = is_mesh ? GltfShape::Kind::mesh : GltfShape::Kind::node,
                         .source = geometry[is_mesh ? "mesh" : "node"].get<int>(),
                         .convex = geometry.value("convexHull", false)};
    }

    const PhysicsJson& root_;
    bool is_omi_;
    const char* shapes_name_;
    PhysicsJson shapes_;
    JsonShape body_shape_ = body_extension_shape();
};

}  // namespace

GltfPhysics read_gltf_physics(const nlohmann::json& root) {
    GltfPhysics bodies;
    if (!root.contains("nodes") || !root["nodes"].is_array()) return bodies;
    const PhysicsJson& nodes = root["nodes"];
    for (const bool is_omi : {true, false}) {
        const PhysicsFamily family(root, is_omi);
        for (int node = 0; node < std::ssize(nodes); ++node) {
            const auto body = inside_element("nodes", node, [&] { return family.body_of(nodes[node]); });
            if (body) bodies.try_emplace(node, *body);
        }
    }
    return bodies;
}

}  // namespace nav::detail
