#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "nav/geometry.h"
#include "nav/profile.h"
#include "nav/result.h"

namespace nav {

struct ChunkSettings {
    std::string sublevel{};
    AgentProfile agent{};
    /// The space to navigate. A voxel belongs to a volume when its centre does. Volumes may touch and overlap.
    std::vector<Bounds> volumes{};
    /// If there are seeds, free space that none of them reaches is dropped, such as the inside of a hollow rock. Space
    /// that touches the border of the volumes or a box of `keep` stays, because another sublevel may lead there.
    std::vector<Vec3> seeds{};
    /// Boxes where agents may arrive, such as other sublevels' volumes and the ends of links. Only `seeds` needs them.
    std::vector<Bounds> keep{};
};

/// The bytes of a chunk file and of its collision file, as `World::load_chunk` takes them.
struct BakedChunk {
    std::vector<std::byte> chunk{};
    std::vector<std::byte> collision{};
    /// The number of triangles that are near enough to the volumes to matter.
    std::uint64_t triangles = 0;
    /// The number of voxels inside the volumes that are too near a triangle.
    std::uint64_t blocked_voxels = 0;
    /// The number of free voxels that no seed reaches. They are stored as blocked.
    std::uint64_t dropped_voxels = 0;
    /// The positions in `seeds` of the seeds with no free space near them. If every seed is listed, nothing is dropped.
    std::vector<std::size_t> blocked_seeds{};
};

/// Bakes one sublevel against `triangles`, which must include any neighbour's triangles near its volumes. It touches no
/// file and no world, so it may run on any thread, and the bytes do not depend on `threads`. Link `nav::bake` to use
/// it. To bake level files into a folder, see nav/bake_world.h.
Result<BakedChunk> bake_chunk(const ChunkSettings& settings, std::span<const Triangle> triangles, unsigned threads = 8);

}  // namespace nav
