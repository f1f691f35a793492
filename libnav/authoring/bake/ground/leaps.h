#pragma once

#include "authoring/bake/ground/ground_band.h"
#include "authoring/bake/ground/stack_geometry.h"

namespace nav::detail {

/// Returns the drops and the jumps that start at the ledges of one stack, a few body widths apart. Their arcs are clear
/// of all triangles, those of pieces included. `landings` is all the ground in reach, with its voxels, sorted by code.
std::vector<Link> find_leaps(const Chunk& chunk, const StackGeometry& geometry, const Voxel& corner,
                             std::span<const Ledge> ledges, std::span<const ChunkGround> landings);

}  // namespace nav::detail
