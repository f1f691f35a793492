#pragma once

#include "world/graph/world_state.h"

// Each function throws `Failure` when a file is damaged, or was baked for an agent of another size.

namespace nav::detail {

/// Reads a chunk that an index names, and checks that it matches the index. Its collision file is opened unless
/// `collision_pages` is null, and a missing one is no error.
std::shared_ptr<const LoadedChunk> load_indexed_chunk(const std::shared_ptr<const FileSource>& source,
                                                      const Index& index, const IndexedChunk& entry,
                                                      const std::shared_ptr<PageCache>& collision_pages);

inline std::shared_ptr<const LoadedChunk> load_indexed_chunk(const WorldState& world, const IndexedChunk& entry) {
    return load_indexed_chunk(world.source, *world.index, entry,
                              world.with_collision ? world.collision_pages : nullptr);
}

/// Loads a chunk from memory. `collision` may be empty.
std::shared_ptr<const LoadedChunk> load_chunk_bytes(ByteView chunk, ByteView collision, const WorldState& world);

}  // namespace nav::detail
