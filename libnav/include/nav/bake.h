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
    /// The space to navigate. A voxel belongs to a volume when its centre does. They may touch and overlap.
    std::vector<Bounds> volumes{};
    /// With any of these points, free space that none of them reaches is dropped, such as the inside of a hollow
    /// rock. Space that touches the border of the volumes or a box of `keep` stays: another sublevel may lead there.
    std::vector<Vec3> seeds{};
    /// Other sublevels' volumes, and the ends of links. Used only with `seeds`.
    std::vector<Bounds> keep{};
};

/// The bytes of a chunk file and of its collision file, as `World::load_chunk` takes them.
struct BakedChunk {
    std::vector<std::byte> chunk{};
    std::vector<std::byte> collision{};
    /// The triangles near enough to the volumes to matter.
    std::uint64_t triangles = 0;
    /// Voxels inside the volumes that are too near a triangle.
    std::uint64_t blocked_voxels = 0;
    /// Free voxels that no seed reaches. They are stored as blocked.
    std::uint64_t dropped_voxels = 0;
    /// Positions in `seeds` of those with no free space near them. When that is all of them, nothing is dropped.
    std::vector<std::size_t> blocked_seeds{};
};

/// Bakes one sublevel against `triangles`, which must include its neighbours' near its volumes. It touches no file
/// and no world, so it may run on any thread, and its bytes do not depend on `threads`. Needs `nav::bake`.
Result<BakedChunk> bake_chunk(const ChunkSettings& settings, std::span<const Triangle> triangles, unsigned threads = 8);

}  // namespace nav
