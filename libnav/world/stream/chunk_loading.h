#pragma once

#include "world/graph/world_state.h"

// Each function throws `Failure` when a file is damaged, or was baked for an agent of another size.

namespace nav::detail {

/// Reads a chunk that an index names, and checks that it matches the index. A missing collision file is no error.
std::shared_ptr<const LoadedChunk> load_indexed_chunk(const std::shared_ptr<const FileSource>& source,
                                                      const Index& index, const IndexedChunk& entry,
                                                      bool with_collision);

/// Loads a chunk from memory. `collision` may be empty.
std::shared_ptr<const LoadedChunk> load_chunk_bytes(ByteView chunk, ByteView collision, const AgentProfile& agent);

}  // namespace nav::detail
