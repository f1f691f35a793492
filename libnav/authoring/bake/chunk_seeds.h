#pragma once

#include <functional>

#include "format/chunk.h"
#include "nav/bake.h"

namespace nav::detail {

/// Blocks the free space of `chunk` that `ChunkSettings::seeds` says to drop, and reports it in `baked`. A seed that
/// is too near geometry is snapped as the end of a path is; only then is `collision` called, for a collision file
/// with a chunk hash of 0, or for nothing.
void drop_unseeded(Chunk& chunk, const ChunkSettings& settings, const std::function<Bytes()>& collision,
                   BakedChunk& baked);

}  // namespace nav::detail
