#include "bench-peers/harness/maps.h"

#include "authoring/import/scene.h"
#include "authoring/import/voxel_map.h"
#include "authoring/manifest/manifest.h"
#include "authoring/text/text.h"
#include "common/arguments/options.h"
#include "common/failure.h"
#include "platform/files.h"
#include "query/graph/ends.h"
#include "world/graph/world_state.h"

namespace nav::peers {
namespace {

std::filesystem::path voxel_map_path(const std::filesystem::path& data, const std::string& name) {
    return data / "voxel" / (name + ".3dmap");
}

/// Reads the settings from a first line such as "# radius 2 voxel 4 bounds 0,0,0,64,32,64".
ChunkSettings settings_in_header(const std::filesystem::path& file) {
    const std::string text = detail::read_text(file);
    const tools::Options fields{{.name = "radius", .type = tools::Type::number, .required = true},
                                {.name = "voxel", .type = tools::Type::number, .required = true},
                                {.name = "bounds", .type = tools::Type::bounds, .required = true}};
    std::vector<std::vector<std::string>> words(fields.size());
    detail::Lines lines(text);
    lines.next();
    for (std::string_view rest = lines.text(), word; !(word = detail::take_word(rest)).empty();) {
        const auto field = std::ranges::find(fields, word, &tools::Option::name);
        if (field != fields.end()) words[field - fields.begin()].emplace_back(detail::take_word(rest));
    }
    const auto given = tools::guarded([&] { return tools::Arguments::from_words(fields, words); });
    if (!given) tools::fail("{}:1: expected '# radius R voxel V bounds X0,Y0,Z0,X1,Y1,Z1'", file.string());
    return {.sublevel = "level",
            .agent = {.radius = given->get<double>("radius"), .voxel_size = given->get<double>("voxel")},
            .volumes = {given->get<Bounds>("bounds")}};
}

Map baked_map(const std::string& name, const ChunkSettings& settings, const BakedChunk& baked,
              const std::filesystem::path& scenarios) {
    Map map{.name = name,
            .world = world_of(settings.agent, baked),
            .file_bytes = baked.chunk.size(),
            .scenarios = tools::read_scenarios(scenarios),
            .extent = detail::voxels_in(settings.volumes.front(), settings.agent.voxel_size)};
    // Scenarios follow the exact rule, and the baker may block a little more. Such an end moves, for every finder
    // alike.
    const detail::WorldState& world = detail::Access::state(map.world);
    detail::Snapper snapper;
    for (tools::Scenario& scenario : map.scenarios) {
        for (Vec3* end : {&scenario.start, &scenario.goal}) {
            if (detail::locate(world, *end)) continue;
            const auto snap = snapper.snap(world, *end, world.agent.voxel_size);
            if (snap) *end = snap->place.at * world.agent.voxel_size;
        }
    }
    return map;
}

std::vector<GridIndex> blocked_voxels(const Snapshot& world, const detail::VoxelBox& extent) {
    const detail::CellMap& cells = detail::Access::state(world).cells;
    const auto& [lo, hi] = extent;
    std::vector<GridIndex> blocked;
    for (std::int32_t z = lo[2]; z < hi[2]; ++z) {
        for (std::int32_t y = lo[1]; y < hi[1]; ++y) {
            for (std::int32_t x = lo[0]; x < hi[0]; ++x) {
                if (!cells.is_free({x, y, z})) blocked.push_back({x - lo[0], y - lo[1], z - lo[2]});
            }
        }
    }
    return blocked;
}

}  // namespace

bool is_voxel_map_name(const std::filesystem::path& data, const std::string& name) {
    if (detail::path_kind(voxel_map_path(data, name)) == detail::PathKind::file) return true;
    if (detail::path_kind(level_path(data, name)) == detail::PathKind::file) return false;
    tools::fail("there is neither {} nor {}", voxel_map_path(data, name).string(), level_path(data, name).string());
}

std::filesystem::path level_path(const std::filesystem::path& data, const std::string& name) {
    return data / "levels" / (name + ".obj");
}

Level read_level(const std::filesystem::path& file) {
    const detail::Scene scene = detail::import_scene(file);
    Level level{.bounds = detail::measure(scene).bounds};
    for (const detail::MeshInstance& instance : scene.instances) {
        detail::append_triangles(scene, instance, {}, level.triangles);
        // An OBJ's meshes are already in place.
        const detail::Mesh& mesh = scene.meshes[instance.mesh];
        const std::size_t first = level.mesh.coordinates.size() / 3;
        for (const Vec3& vertex : mesh.vertices) {
            for (int axis = 0; axis < 3; ++axis) level.mesh.coordinates.push_back(static_cast<float>(vertex[axis]));
        }
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle) level.mesh.corners.push_back(static_cast<int>(first + corner));
        }
    }
    return level;
}

ChunkSettings settings_at(const Bounds& bounds, int voxels) {
    const Vec3 size = bounds.max - bounds.min;
    const double voxel_size = std::max({size.x, size.y, size.z}) / voxels;
    return {.sublevel = "level", .agent = {.radius = voxel_size / 2, .voxel_size = voxel_size}, .volumes = {bounds}};
}

Snapshot world_of(const AgentProfile& agent, const BakedChunk& baked) {
    World world = tools::unwrap(World::create(agent));
    tools::unwrap(world.load_chunk(baked.chunk));
    return world.snapshot();
}

Point Map::in_grid(const Vec3& point) const {
    const Vec3 at = point / world.agent().voxel_size - detail::corner_of(extent.lo);
    return {at.x, at.y, at.z};
}

Map read_scene(const std::filesystem::path& folder) {
    detail::Workers workers(1);
    const detail::WorldSpec spec = detail::read_manifest(folder / "one.toml").spec;
    const detail::SublevelSpec& sublevel = spec.sublevels.at(0);
    const ChunkSettings settings{sublevel.name, spec.agents.at(0), sublevel.volumes};
    const Level level = read_level(sublevel.geometry.at(0).file);
    Map map = baked_map(folder.filename().string(), settings,
                        detail::bake_triangles(settings, level.triangles, workers).baked, folder / "routes.scen");
    map.blocked = blocked_voxels(map.world, map.extent);
    return map;
}

Map read_map(const std::filesystem::path& data, const std::string& name) {
    detail::Workers workers(1);
    if (is_voxel_map_name(data, name)) {
        const std::filesystem::path file = voxel_map_path(data, name);
        detail::VoxelMap voxels = detail::import_voxel_map(file);
        if (voxels.reversed) tools::fail("{}: the peers take no 'rev_voxel' map", name);
        const ChunkSettings settings{name, {.voxel_size = 1}, {detail::bounds_of(detail::VoxelBox{{}, voxels.size})}};
        Map map = baked_map(name, settings, detail::bake_voxels(settings, voxels.listed, workers).baked,
                            file.string() + ".3dscen");
        map.blocked = std::move(voxels.listed);
        return map;
    }
    const std::filesystem::path scenarios = data / "scenarios" / (name + ".scen");
    const ChunkSettings settings = settings_in_header(scenarios);
    const Level level = read_level(level_path(data, name));
    Map map = baked_map(name, settings, detail::bake_triangles(settings, level.triangles, workers).baked, scenarios);
    map.blocked = blocked_voxels(map.world, map.extent);
    return map;
}

}  // namespace nav::peers
