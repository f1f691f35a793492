#pragma once

#include <memory>
#include <vector>

#include "chunk/chunk.h"
#include "chunk/collision.h"
#include "chunk/index.h"
#include "nav/world.h"
#include "world/cell_map.h"
#include "world/components.h"

namespace nav::detail {

struct LoadedChunk {
    Chunk chunk;
    std::uint64_t file_bytes = 0;
    std::unique_ptr<const Collision> collision;  ///< Null when there is none, or it is not in use.
};

/// What a `Snapshot` points to.
struct WorldState {
    AgentProfile agent;
    /// The folder's index. Its sublevels are all that the world knows, those loaded from memory too.
    std::shared_ptr<const Index> index;
    std::vector<std::shared_ptr<const LoadedChunk>> chunks;  ///< Sorted by name.
    CellMap cells;
    Components components;

    [[nodiscard]] const LoadedChunk* loaded(std::string_view sublevel) const {
        const auto found = std::ranges::lower_bound(chunks, sublevel, {}, name_of);
        return found != chunks.end() && name_of(*found) == sublevel ? found->get() : nullptr;
    }
    [[nodiscard]] std::uint32_t component_of(const BoxRef& ref) const {
        return components.of(ref.slot, cells[ref.slot].region_of(ref.box));
    }

    static std::string_view name_of(const std::shared_ptr<const LoadedChunk>& loaded) { return loaded->chunk.sublevel; }
};

/// The library's way into its public handles.
struct Access {
    static const WorldState& state(const Snapshot& snapshot) { return *snapshot.state_; }
    static Snapshot snapshot(std::shared_ptr<const WorldState> state) { return Snapshot(std::move(state)); }
};

}  // namespace nav::detail
