#pragma once

#include "chunk/chunk.h"
#include "raster/triangle_set.h"

namespace nav::detail {

struct ChunkEstimate {
    double surface_voxels = 0;
    double bytes = 0;  ///< The peak memory of baking it, to within a small factor.
};

/// What baking `set` into the empty `chunk` would take, from one quick pass over them.
ChunkEstimate estimate_chunk(const Chunk& chunk, const TriangleSet& set);

/// Throws `Failure`, with the estimate and the likely cause, when the bake would not fit a machine.
void refuse_oversized(const Chunk& chunk, const TriangleSet& set);

}  // namespace nav::detail
