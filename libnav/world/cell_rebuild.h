#pragma once

#include <span>

#include "chunk/chunk.h"
#include "world/cell_map.h"

namespace nav::detail {

/// The cells that `chunks` make together: space is free where some chunk covers it and none blocks it. Only cells that
/// overlap `changed` are made anew, and their neighbours relinked; the rest are shared with `before`. Slots aside, the
/// result depends on `chunks` alone, which must be sorted by name.
CellMap rebuild_cells(const CellMap& before, std::span<const Chunk* const> chunks, std::span<const VoxelBox> changed);

}  // namespace nav::detail
