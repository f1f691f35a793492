#pragma once

#include "authoring/bake/chunk_baker.h"
#include "authoring/bake/ground/stack_geometry.h"

namespace nav::detail {

/// Gives a walker's chunk its ground and its leaps, and adds to `pieces` what each does to the ground. For an agent
/// that keeps to the ground, it also makes the chunk's blocks. For any other, it adds to them where the legs would
/// meet a triangle. It returns how many voxels it blocked. `pieces` has an entry for each of the obstruction's.
/// `progress` may be empty.
std::uint64_t bake_ground(Chunk& chunk, std::vector<ChunkPiece>& pieces, const StackGeometry& geometry,
                          Workers& workers, const TileProgress& progress);

}  // namespace nav::detail
