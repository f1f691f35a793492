// The steps that load and unload a sublevel for all of a world's agents. They leave its entities alone, and throw
// `Failure`.
#pragma once

#include "base/bytes.h"
#include "world/edit/draft.h"

namespace nav::detail {

/// Whether the sublevel is one of the bake's, and not one that only came from memory.
bool can_load(const WorldState& world, std::uint32_t sublevel);

/// The sublevel must not be loaded.
void load_sublevel(Draft& draft, const std::string& name);
void unload_sublevel(Draft& draft, const std::string& name);

/// Loads a chunk from memory, and returns the name of its sublevel.
std::string load_from_memory(Draft& draft, ByteView chunk, ByteView collision);

}  // namespace nav::detail
