#pragma once

#include "authoring/bake/chunk/tile_work.h"
#include "authoring/bake/memory/memory_budget.h"
#include "authoring/bake/plan/chunk_job.h"

// Estimates of the memory that baking one chunk takes, in bytes.

namespace nav::detail {

/// The limit on one chunk's triangles, after instancing. Copies take little memory, but each takes time to bake.
constexpr double chunk_triangle_limit = 1e9;

struct ChunkEstimate {
    /// The gathered triangles and copies.
    double geometry = 0;
    /// The finished tiles, and their encoding.
    double tiles = 0;
    /// The most that the chunk's bake holds at one time.
    double peak = 0;
};

/// Returns the number of voxels in the volumes.
double voxels_to_bake(const ChunkSettings& settings);

/// Returns the least that this much geometry takes, whatever its tiles turn out to be.
ChunkEstimate lower_bound_for(const GeometryCounts& counts);

/// Returns a bound that is far too high for most levels, but needs no geometry. `surface_voxels` is an upper bound too.
ChunkEstimate upper_bound_for(const ChunkSettings& settings, const GeometryCounts& counts, double surface_voxels,
                              bool searched);

/// Returns an upper bound on the voxels along surfaces of this size. `area` and `edges` are those of `PartSize`.
double surface_voxels_of(double triangles, double area, double edges, const AgentProfile& agent);

/// Returns a close estimate, by baking a sample of the tiles. A chunk that is sure to be far above `room` gets a quick,
/// rough one. Throws `Failure` where a bake would.
ChunkEstimate estimate_by_sampling(const ChunkSettings& settings, const Obstruction& obstruction,
                                   const GeometryCounts& counts, bool searched, double room, Workers& workers);

/// Throws `Failure`, with the likely cause and the remedy. `excess` is as from `MemoryBudget::excess`.
[[noreturn]] void refuse_chunk(const ChunkSettings& settings, const GeometryCounts& counts,
                               const ChunkEstimate& estimate, std::string_view excess, bool may_raise);

/// Throws `Failure` when a chunk that is baked on its own would take more than `default_chunk_bytes`.
void refuse_oversized(const ChunkSettings& settings, const Obstruction& obstruction, Workers& workers);

}  // namespace nav::detail
