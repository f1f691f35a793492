#pragma once

#include <functional>

#include "format/chunk.h"
#include "nav/bake.h"

namespace nav::detail {

/// Blocks the free space of `chunk` that no seed reaches, and reports it in `baked`. A seed that is too near geometry
/// is snapped like the end of a path. Only then is `collision` called; it must return a collision file whose chunk hash
/// is 0.
void drop_unseeded(Chunk& chunk, const ChunkSettings& settings, const std::function<Bytes()>& collision,
                   BakedChunk& baked);

}  // namespace nav::detail
