#include "authoring/import/gltf/reader.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/accessor.h"
#include "authoring/import/gltf/colliders.h"
#include "authoring/import/gltf/glb.h"
#include "authoring/import/gltf/hierarchy.h"
#include "authoring/import/gltf/place.h"
#include "authoring/import/gltf/primitive.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// The accessors that place the copies of a node's mesh, by name. Null if it is not instanced.
const tinygltf::Value* instancing_of(const tinygltf::Node& node) {
    const auto found = node.extensions.find(gltf_instancing);
    if (found == node.extensions.end()) return nullptr;
    if (!found->second.Has("attributes")) fail_input("its instances have no translation, rotation or scale");
    return &found->second.Get("attributes");
}

void add_within(std::uint64_t& total, std::uint64_t times, std::uint64_t each, std::uint64_t limit,
                std::string_view what) {
    if (each != 0 && times > (limit - total) / each)
        fail(ErrorCode::limit_exceeded, "the file is over the limit of {} {}; split the level", limit, what);
    total += times * each;
}

/// Counts the degenerate triangles that zeroed indices or zeroed positions would give.
std::uint64_t count_zeroed_triangles(const Mesh& mesh) {
    const auto at_origin = [&](std::uint32_t vertex) { return mesh.vertices[vertex] == Vec3{}; };
    return std::ranges::count_if(mesh.triangles, [&](const auto& corners) {
        return (corners[0] == corners[1] && corners[1] == corners[2]) || std::ranges::all_of(corners, at_origin);
    });
}

/// Whether a transform leaves no area of any surface, as the scale of zero does by which a node is hidden.
bool collapses(const Transform& t) {
    return cross(t.x, t.y) == Vec3{} && cross(t.y, t.z) == Vec3{} && cross(t.z, t.x) == Vec3{};
}

class GltfSceneReader {
public:
    GltfSceneReader(const GltfDocument& document, GltfBuffers& buffers, std::string source)
        : document_(document),
          model_(document.model),
          buffers_(buffers),
          source_(std::move(source)),
          hierarchy_(default_scene_of(document)),
          meshes_(model_.meshes.size()) {
        for (const std::string& warning : document.warnings) warn(warning);
        loose_ = mark_bodies(document.physics ? *document.physics : GltfPhysics(), hierarchy_);
    }

    Scene run() {
        // The declared counts are checked first, so that a file over a limit is refused before memory is spent.
        for_each_mesh_node([&](const tinygltf::Node& node, std::int32_t /*place*/) { count(node); });
        for_each_used_mesh([&](std::size_t mesh) { reserve_mesh(model_.meshes[mesh]); });
        for_each_used_mesh([&](std::size_t mesh) { read_mesh(mesh, {}, meshes_[mesh]); });
        // The limits are checked again, now that Draco's true counts and the size of the buffers are known.
        instances_ = placed_triangles_ = 0;
        for_each_mesh_node([&](const tinygltf::Node& node, std::int32_t /*place*/) { reserve_copies(node); });
        scene_.instances.reserve(instances_);
        for_each_mesh_node([&](const tinygltf::Node& node, std::int32_t place) { place_copies(node, place); });
        warn_of_damage();
        read_colliders();
        warn_of_omissions();
        for (const std::string& warning : buffers_.warnings()) warn(warning);
        scene_.nodes = std::move(hierarchy_.nodes);
        scene_.companions = buffers_.companions();
        return std::move(scene_);
    }

private:
    /// A bake keeps a record of each part of each node, with its names.
    static constexpr std::uint64_t record_bytes = 256;
    static constexpr std::uint64_t instance_bytes = 104;

    /// A glTF mesh, which becomes one of the scene's meshes for each primitive that has triangles.
    struct SourceMesh {
        bool used = false;
        std::uint64_t triangles = 0;
        std::uint64_t surfaces = 0;
        std::uint64_t name_bytes = 0;  ///< The names of all its parts together.
        std::vector<std::uint32_t> parts;
        Bounds bounds;
    };

    void warn(std::string_view cause) { scene_.warnings.push_back(fmt::format("{}: {}", source_, cause)); }

    template <class Visit>
    void for_each_mesh_node(const Visit& visit) {
        for (std::int32_t place = 0; place < std::ssize(hierarchy_.sources); ++place) {
            const int source = hierarchy_.sources[place];
            const tinygltf::Node& node = model_.nodes[source];
            if (node.mesh >= 0) inside_element("nodes", source, [&] { visit(node, place); });
        }
    }

    template <class Visit>
    void for_each_used_mesh(const Visit& visit) {
        for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
            if (meshes_[mesh].used) inside_element("meshes", mesh, [&] { visit(mesh); });
        }
    }

    [[nodiscard]] std::uint64_t copies_of(const tinygltf::Node& node) const {
        const tinygltf::Value* instancing = instancing_of(node);
        if (instancing == nullptr) return 1;
        const auto count_of = [&](const std::string& name) {
            return model_.accessors[integer_member(*instancing, name)].count;
        };
        const std::vector<std::string> names = instancing->Keys();
        for (const std::string& name : names) {
            if (count_of(name) != count_of(names.front()))
                fail_input("its instances' {} and {} differ in count", names.front(), name);
        }
        return count_of(names.front());
    }

    void count(const tinygltf::Node& node) {
        SourceMesh& mesh = meshes_[node.mesh];
        if (!std::exchange(mesh.used, true)) {
            for (const tinygltf::Primitive& primitive : model_.meshes[node.mesh].primitives) {
                const std::uint64_t triangles = declared_triangles(model_, primitive);
                add_within(stored_triangles_, 1, triangles, max_stored_triangles, "triangles");
                mesh.triangles += triangles;
                mesh.surfaces += triangles > 0 ? 1 : 0;
            }
        }
        add_within(instances_, copies_of(node), mesh.surfaces, max_instances, "instances");
        add_within(placed_triangles_, copies_of(node), mesh.triangles, max_placed_triangles,
                   "triangles after instancing");
    }

    void reserve_mesh(const tinygltf::Mesh& source) {
        for (std::size_t i = 0; i < source.primitives.size(); ++i) {
            if (!has_surface(model_, source.primitives[i])) continue;
            inside_element("primitives", i, [&] { reserve_primitive(model_, source.primitives[i], buffers_); });
        }
    }

    void read_mesh(std::size_t index, const GltfPose& pose, SourceMesh& whole) {
        const tinygltf::Mesh& source = model_.meshes[index];
        stored_triangles_ -= std::exchange(whole.triangles, 0);
        for (std::size_t i = 0; i < source.primitives.size(); ++i) {
            const tinygltf::Primitive& primitive = source.primitives[i];
            if (!primitive.attributes.contains("POSITION") && &whole == &meshes_[index]) {
                warn(fmt::format("meshes[{}]: primitives[{}] has no positions and is left out", index, i));
            }
            if (!has_surface(model_, primitive)) continue;
            Mesh mesh = inside_element("primitives", i,
                                       [&] { return read_primitive(model_, primitive, buffers_, pose, picker_); });
            if (mesh.triangles.empty()) continue;
            add_within(stored_triangles_, 1, mesh.triangles.size(), max_stored_triangles, "triangles");
            mesh.object = source.name;
            if (primitive.material >= 0) mesh.material = model_.materials[primitive.material].name;
            buffers_.budget().spend(mesh.object.size() + mesh.material.size());
            whole.name_bytes += mesh.object.size() + mesh.material.size();
            whole.triangles += mesh.triangles.size();
            whole.bounds.add(vertex_bounds(mesh));
            whole.parts.push_back(static_cast<std::uint32_t>(scene_.meshes.size()));
            scene_.meshes.push_back(std::move(mesh));
        }
        whole.surfaces = whole.parts.size();
    }

    /// Returns a node's mesh as its skin and morph weights leave it, or null if it keeps its rest shape.
    const SourceMesh* posed_mesh(const tinygltf::Node& node, std::int32_t place) {
        std::vector<double> weights = morph_weights(model_, node);
        if (node.skin < 0 && weights.empty()) return nullptr;
        auto [entry, added] = posed_meshes_.try_emplace({node.mesh, node.skin, std::move(weights)});
        SourceMesh& posed = entry->second;
        if (!added) return posed.used ? &posed : nullptr;

        const Result<> read = guarded([&] {
            const GltfPose pose = pose_of(model_, buffers_, hierarchy_, place);
            inside_element("meshes", node.mesh, [&] {
                reserve_mesh(model_.meshes[node.mesh]);
                read_mesh(node.mesh, pose, posed);
            });
        });
        posed.used = static_cast<bool>(read);
        if (read) return &posed;
        // A primitive that failed halfway may have left the picker with vertices picked.
        picker_ = {};
        warn(fmt::format(
            "nodes[{}]: its mesh keeps its rest shape, since its skin or morph targets cannot be applied: {}",
            hierarchy_.sources[place], read.error().message));
        return nullptr;
    }

    void reserve_copies(const tinygltf::Node& node) {
        const SourceMesh& mesh = meshes_[node.mesh];
        if (mesh.parts.empty()) return;
        // The accessors are opened first, since the budget grows with their buffers.
        if (const tinygltf::Value* instancing = instancing_of(node)) static_cast<void>(open_placements(*instancing));
        count(node);
        UnpackBudget& budget = buffers_.budget();

        budget.spend(mesh.surfaces * (copies_of(node) * instance_bytes + record_bytes) + mesh.name_bytes);
        if (const std::uint64_t limit = max_placed_triangles_of(budget.input_bytes()); placed_triangles_ > limit) {
            fail(ErrorCode::limit_exceeded,
                 "{} bytes of level make {} triangles after instancing, over the limit of {} for that size",
                 budget.input_bytes(), placed_triangles_, limit);
        }
    }

    /// Opens the accessors of the instances' translations, rotations and scales.
    std::array<std::optional<GltfAccessor>, 3> open_placements(const tinygltf::Value& instancing) {
        const auto open = [&](const char* name, int type) -> std::optional<GltfAccessor> {
            if (!instancing.Has(name)) return std::nullopt;
            return GltfAccessor(model_, buffers_, integer_member(instancing, name), type);
        };
        return {open("TRANSLATION", TINYGLTF_TYPE_VEC3), open("ROTATION", TINYGLTF_TYPE_VEC4),
                open("SCALE", TINYGLTF_TYPE_VEC3)};
    }

    void place_copies(const tinygltf::Node& node, std::int32_t place) {
        const SourceMesh* posed = posed_mesh(node, place);
        const SourceMesh& mesh = posed != nullptr ? *posed : meshes_[node.mesh];
        if (mesh.bounds.empty()) return;
        // The joints alone place a skinned mesh.
        const Transform world = posed != nullptr && node.skin >= 0 ? Transform{} : hierarchy_.nodes[place].transform;
        const tinygltf::Value* instancing = instancing_of(node);
        if (instancing == nullptr) return place_mesh(mesh, place, world);

        const auto [translations, rotations, scales] = open_placements(*instancing);
        for (std::size_t i = 0, copies = copies_of(node); i < copies; ++i) {
            std::array<double, 4> rotation{0, 0, 0, 1};
            for (std::size_t part = 0; part < 4 && rotations; ++part) rotation[part] = rotations->component(i, part);
            const Vec3 translation = translations ? translations->vector(i) : Vec3{};
            const Vec3 scale = scales ? scales->vector(i) : Vec3{1, 1, 1};
            inside_element("instances", i,
                           [&] { place_mesh(mesh, place, world * composed_transform(translation, rotation, scale)); });
        }
    }

    static void check_placed(const Bounds& bounds, const Transform& transform) {
        const Bounds around = box_around(bounds, transform);
        // A NaN never widens a box, so one corner is tested by itself.
        if (!std::ranges::all_of(std::array{around.min, around.max, transform.point(bounds.min)},
                                 within_coordinate_limit)) {
            fail_input("it puts its mesh at coordinates that are not numbers within {:g} of zero", max_coordinate);
        }
    }

    void place_mesh(const SourceMesh& mesh, std::int32_t place, const Transform& transform) {
        check_placed(mesh.bounds, transform);
        if (collapses(transform)) return;
        const MeshRole role = loose_[place] ? MeshRole::drawn_loose : MeshRole::drawn;
        for (const std::uint32_t part : mesh.parts) scene_.instances.push_back({part, place, transform, role});
    }

    /// A fault leaves the scene without colliders, and is reported by the bakes that want them.
    void read_colliders() {
        const auto parts_of = [&](int index) {
            SourceMesh& mesh = meshes_[index];
            if (std::exchange(mesh.used, true)) return mesh.parts;
            inside_element("meshes", index, [&] {
                reserve_mesh(model_.meshes[index]);
                read_mesh(index, {}, mesh);
            });
            return mesh.parts;
        };
        const auto add_mesh = [&](Mesh mesh) {
            buffers_.budget().spend(mesh.vertices.size() * sizeof(Vec3) +
                                    mesh.triangles.size() * sizeof(mesh.triangles[0]));
            scene_.meshes.push_back(std::move(mesh));
            return static_cast<std::uint32_t>(scene_.meshes.size() - 1);
        };
        std::map<std::uint32_t, Bounds> bounds;
        const auto place = [&](const MeshInstance& instance) {
            const Mesh& mesh = scene_.meshes[instance.mesh];
            if (!bounds.contains(instance.mesh)) bounds[instance.mesh] = vertex_bounds(mesh);
            check_placed(bounds[instance.mesh], instance.transform);
            add_within(instances_, 1, 1, max_instances, "instances");
            add_within(placed_triangles_, 1, mesh.triangles.size(), max_placed_triangles, "triangles after instancing");
            buffers_.budget().spend(instance_bytes + record_bytes);
            if (!collapses(instance.transform)) scene_.instances.push_back(instance);
        };
        const std::size_t drawn = scene_.instances.size();
        const Result<> read = guarded([&] {
            add_colliders(document_, hierarchy_, scene_,
                          {parts_of, add_mesh, place, [&](std::string_view cause) { warn(cause); }});
        });
        if (read) return;
        scene_.instances.resize(drawn);
        scene_.collider_fault = read.error().message;
    }

    void warn_of_omissions() {
        std::ptrdiff_t absent = 0;
        for (std::size_t node = 0; node < model_.nodes.size(); ++node) {
            const int mesh = model_.nodes[node].mesh;
            if (mesh < 0 || hierarchy_.places[node] >= 0) continue;
            if (document_.coarse_nodes[node]) meshes_[mesh].used = true;
            // Outside the scene, a node may be there to hold the mesh of a collider.
            const bool has_colliders = !document_.physics || !document_.physics->empty();
            if (!document_.coarse_nodes[node] && !has_colliders) ++absent;
        }
        if (const auto unused = std::ranges::count(meshes_, false, &SourceMesh::used); unused > 0) {
            warn(fmt::format("left out {} of {} meshes, which the default scene does not use", unused, meshes_.size()));
        } else if (absent > 0) {
            warn(fmt::format("left out {} of {} nodes, which have meshes but are not in the default scene", absent,
                             model_.nodes.size()));
        }
    }

    /// A file whose copying was interrupted can have its whole length, with zeros in place of the missing data.
    void warn_of_damage() {
        // A mesh optimiser can leave a few degenerate triangles in a sound file.
        constexpr std::uint64_t most_tolerated = 15;
        std::uint64_t zeroed = 0;
        for (const Mesh& mesh : scene_.meshes) zeroed += count_zeroed_triangles(mesh);
        if (zeroed <= most_tolerated) return;
        warn(fmt::format("{} of {} triangles have collapsed to a point; a buffer may be partly zeros", zeroed,
                         stored_triangles_));
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    GltfBuffers& buffers_;
    std::string source_;
    GltfHierarchy hierarchy_;
    /// For each node, whether it belongs to a moving body or a trigger.
    std::vector<bool> loose_;
    std::vector<SourceMesh> meshes_;
    /// The key is a mesh, a skin and morph weights.
    std::map<std::tuple<int, int, std::vector<double>>, SourceMesh> posed_meshes_;
    std::uint64_t stored_triangles_ = 0;
    std::uint64_t placed_triangles_ = 0;
    std::uint64_t instances_ = 0;
    VertexPicker picker_;
    Scene scene_;
};

}  // namespace

Scene parse_gltf(std::string_view bytes, const std::filesystem::path& file, const std::filesystem::path& project) {
    const std::string source = utf8_of(file);
    const bool binary = bytes.starts_with("glTF");
    if (!binary && extension_of(file) == ".glb" && bytes.find('\0') != std::string_view::npos) {
        fail_input("{}: this is not a GLB file: it does not start with 'glTF'", source);
    }
    std::string storage;
    const std::string_view text = binary ? std::string_view() : decode_text(bytes, source, storage);
    try {
        if (!binary && trimmed(text).empty()) fail_input("the file is empty");
        const GltfParts parts = binary ? split_glb(bytes) : GltfParts{text};
        const GltfDocument document = parse_gltf_document(parts.json);
        GltfBuffers buffers(document, parts.binary, file, project);
        buffers.budget().add_input(bytes.size());
        return GltfSceneReader(document, buffers, source).run();
    } catch (const Failure& failure) {
        fail(failure.code(), "{}: {}", source, failure.what());
    }
}

}  // namespace nav::detail
