#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "authoring/bake/chunk_baker.h"
#include "bench-peers/peers/inputs.h"
#include "common/input/scenarios.h"
#include "nav/world.h"

// The inputs come from a folder that has voxel/NAME.3dmap, or levels/NAME.obj and scenarios/NAME.scen. Failures throw.

namespace nav::peers {

bool is_voxel_map_name(const std::filesystem::path& data, const std::string& name);
std::filesystem::path level_path(const std::filesystem::path& data, const std::string& name);

struct Level {
    std::vector<Triangle> triangles;
    /// These are the same triangles, in the peers' form.
    IndexedMesh mesh;
    Bounds bounds;
};
Level read_level(const std::filesystem::path& file);

/// Returns the settings for a bake with `voxels` along the longest side, and the default ratio of voxel size to radius.
ChunkSettings settings_at(const Bounds& bounds, int voxels);

/// Loads a chunk into a new world.
Snapshot world_of(const AgentProfile& agent, const BakedChunk& baked);

/// A map, baked as its scenarios assume.
struct Map {
    std::string name;
    Snapshot world;
    std::size_t file_bytes = 0;
    std::vector<tools::Scenario> scenarios;
    /// The world's own voxels, counted from the corner of its volume.
    detail::VoxelBox extent;
    std::vector<GridIndex> blocked;

    /// The scenarios are in voxels from that corner.
    [[nodiscard]] Point in_grid(const Vec3& point) const;
};
/// Reads a folder that scripts/make-scene.py wrote, with the default radius.
Map read_scene(const std::filesystem::path& folder);

Map read_map(const std::filesystem::path& data, const std::string& name);

}  // namespace nav::peers
