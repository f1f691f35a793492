#pragma once

#include "base/workers.h"
#include "format/chunk.h"

namespace nav::detail {

/// Widens the tiles' cores by the slivers that routes between the chunk's own tiles need, and then makes their routes.
/// Loading would find those joints too, but only by making all the slivers of their tiles.
void finish_tiles(Chunk& chunk, Workers& workers);

}  // namespace nav::detail
