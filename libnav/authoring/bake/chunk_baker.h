#pragma once

#include <functional>
#include <span>

#include "base/workers.h"
#include "geometry/lattice.h"
#include "geometry/triangle_sources.h"
#include "nav/bake.h"
#include "voxel/profile.h"

namespace nav::detail {

struct ChunkStats {
    std::uint64_t tiles = 0;
    /// The number of octree layers above the leaves that it takes to span the volumes.
    std::uint32_t layers = 0;
    std::uint64_t leaves = 0;
    std::uint64_t boxes = 0;
    std::uint64_t regions = 0;
    double voxelise_seconds = 0;
    double build_seconds = 0;
    /// The time spent encoding and compressing the chunk file and the collision file.
    double encode_seconds = 0;
};

struct ChunkBake {
    BakedChunk baked;
    ChunkStats stats;
};

/// Receives the number of finished tiles. Any worker may call it, but only one does at a time.
using TileProgress = std::function<void(std::size_t done, std::size_t total)>;

struct Obstruction;

/// Bakes one chunk without checking that it fits in memory. `sources` names the obstruction's triangles.
ChunkBake bake_obstruction(const ChunkSettings& settings, const Obstruction& obstruction,
                           const TriangleSources& sources, Workers& workers, const TileProgress& progress);

/// Does what `nav::bake_chunk` does, on shared workers. Triangles out of reach of the volumes change no byte, and the
/// order of the others changes only the collision file. Throws `Failure` on invalid settings or coordinates, and on a
/// bake that would be far too large.
ChunkBake bake_triangles(const ChunkSettings& settings, std::span<const Triangle> triangles, Workers& workers,
                         const TileProgress& progress = {}, const TriangleSources& sources = {});

/// Bakes voxels as they are, with nothing inflated and no collision file. The radius may be 0.
ChunkBake bake_voxels(const ChunkSettings& settings, std::span<const Voxel> blocked, Workers& workers,
                      const TileProgress& progress = {});

}  // namespace nav::detail
