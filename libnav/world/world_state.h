#pragma once

#include <memory>
#include <vector>

#include "chunk/chunk.h"
#include "chunk/collision.h"
#include "chunk/index.h"
#include "nav/world.h"
#include "world/cell_map.h"
#include "world/components.h"
#include "world/jumps.h"
#include "world/obstacles.h"

namespace nav::detail {

struct LoadedChunk {
    Chunk chunk;
    std::uint64_t file_bytes = 0;
    std::unique_ptr<const Collision> collision;  ///< Null when there is none, or it is not in use.
};

class EntityTable;

/// Free space, ready to search.
struct Layout {
    CellMap cells;
    Components components;
};

/// What a `Snapshot` points to. No pointer in it is null, unless it says so.
struct WorldState {
    AgentProfile agent;
    /// The folder's index. Its sublevels are all that the world knows, those loaded from memory too.
    std::shared_ptr<const Index> index;
    std::vector<std::shared_ptr<const LoadedChunk>> chunks;  ///< Sorted by name.
    std::shared_ptr<const AreaMap> areas;
    std::shared_ptr<const Obstacles> obstacles;
    std::shared_ptr<const EntityTable> entities;
    std::vector<bool> links_enabled;  ///< For each link of the index.
    std::uint64_t revision = 0;

    // These follow from the above.
    CellMap cells;
    Components components;
    Jumps jumps;
    /// To return to when the last obstacle goes. Null when there is none, or sublevels have changed since the first.
    std::shared_ptr<const Layout> unobstructed;

    [[nodiscard]] AreaId area_of(const BoxRef& ref) const { return cells[ref.slot].area_of(ref.box); }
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
