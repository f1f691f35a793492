// The voxels of one triangle, by the same slabs as a bake, but without the vector library that a game need not link.
#pragma once

#include "nav/profile.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// Returns false only if the triangle blocks no voxel of the box, and is exact for a box of one voxel.
bool may_block(const Triangle& triangle, const AgentProfile& agent, const VoxelBox& box);

/// Sets the bits of the voxels that the triangle blocks in the tile at `origin`.
void rasterise_triangle(const Triangle& triangle, const AgentProfile& agent, const Voxel& origin, TileBits& blocked);

}  // namespace nav::detail
