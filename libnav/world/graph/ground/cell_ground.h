// How a walker's cell gets its ground, from the chunks and the pieces of its tile.
#pragma once

#include "format/chunk.h"
#include "world/graph/area_map.h"
#include "world/graph/cell.h"

namespace nav::detail {

/// Joins the grounds of chunks that share a tile, and takes out the voxels of `cuts`. Returns null if there are none.
std::shared_ptr<const GroundTile> joined_ground(std::span<const std::shared_ptr<const GroundTile>> grounds,
                                                std::span<const PieceTile* const> cuts);

/// Cuts a tile's `pieces` of the area map at the borders of its ground layer, and adds the rest of that layer.
std::vector<AreaMap::Piece> with_ground_layer(const AreaMap& map, const Cell& cell,
                                              std::span<const AreaMap::Piece> pieces);

}  // namespace nav::detail
