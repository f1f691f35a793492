#pragma once

#include "authoring/bake/chunk_job.h"
#include "authoring/bake/memory/memory_budget.h"
#include "authoring/bake/tile_work.h"

// The memory that baking one chunk takes, in bytes.

namespace nav::detail {

/// The most triangles of one chunk, after instancing. Copies take little memory, but each takes its time.
constexpr double chunk_triangle_limit = 1e9;

struct ChunkEstimate {
    /// The gathered triangles and copies.
    double geometry = 0;
    /// The finished tiles, and their encoding.
    double tiles = 0;
    /// Of the whole bake.
    double peak = 0;
};

/// The least that a load takes, whatever its tiles turn out to be.
ChunkEstimate least_for(const ChunkLoad& load);

/// Far too high for most levels, but it needs no geometry. `surface_voxels` is a ceiling too.
ChunkEstimate ceiling_for(const ChunkSettings& settings, const ChunkLoad& load, double surface_voxels, bool searched);

/// A ceiling on the voxels along surfaces of this size, in world units as in `PartSize`.
double surface_voxels_of(double triangles, double area, double edges, const AgentProfile& agent);

/// A close estimate, from baking a sample of the tiles. One that is sure to be far above `room` is rougher, and quick.
/// Throws `Failure` as a bake would.
ChunkEstimate try_chunk(const ChunkSettings& settings, const Obstruction& obstruction, const ChunkLoad& load,
                        bool searched, double room, Workers& workers);

/// Throws `Failure`, with the likely cause and the remedy. `excess` is as from `MemoryBudget::excess`.
[[noreturn]] void refuse_chunk(const ChunkSettings& settings, const ChunkLoad& load, const ChunkEstimate& estimate,
                               std::string_view excess, bool may_raise);

/// For a bake outside a world: throws `Failure` when it would take more than `default_chunk_bytes`.
void refuse_oversized(const ChunkSettings& settings, const Obstruction& obstruction, Workers& workers);

}  // namespace nav::detail
