#pragma once

#include <cstdint>
#include <span>

#include "raster/triangle_set.h"
#include "voxel/tile_bits.h"

namespace nav::detail {

/// Sets the bits of the tile at `origin` for the voxels too near to the `chosen` triangles. It runs on the widest
/// vectors that the processor has; the bits depend neither on that nor on the order of the triangles. Voxels that are
/// set already take little time, so a caller that needs only some can set the others first.
void rasterise(const TriangleSet& set, std::span<const std::uint32_t> chosen, const Voxel& origin, TileBits& blocked);

}  // namespace nav::detail
