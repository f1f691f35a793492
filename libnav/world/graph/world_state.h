#pragma once

#include <memory>
#include <vector>

#include "format/chunk.h"
#include "format/collision.h"
#include "format/index.h"
#include "nav/world.h"
#include "world/graph/cell_map.h"
#include "world/graph/components.h"
#include "world/graph/link_edges.h"
#include "world/graph/obstacles.h"

namespace nav::detail {

struct LoadedChunk {
    Chunk chunk;
    std::uint64_t file_bytes = 0;
    std::unique_ptr<const Collision> collision;  ///< This is null if there is no collision file, or it is not used.
};

class EntityTable;

/// Free space, ready to search.
struct Layout {
    CellMap cells;
    Components components;
};

/// What a `Snapshot` points to. No pointer in it is null, unless its comment says so.
struct WorldState {
    AgentProfile agent;
    /// Where further sublevels are loaded from. It is null in a world from `World::create`.
    std::shared_ptr<const FileSource> source;
    bool with_collision = true;
    /// The bake's index. Its sublevels are all that the world knows, including those loaded from memory.
    std::shared_ptr<const Index> index;
    std::vector<std::shared_ptr<const LoadedChunk>> chunks;  ///< The chunks are sorted by sublevel name.
    std::shared_ptr<const AreaMap> areas;
    std::shared_ptr<const Obstacles> obstacles;
    std::shared_ptr<const EntityTable> entities;
    std::vector<bool> links_enabled;  ///< There is one flag for each link of the index.
    std::uint64_t revision = 0;

    // The remaining members are derived from those above.
    CellMap cells;
    Components components;
    LinkEdges link_edges;
    /// The layout without obstacles, which is restored when the last obstacle is removed. It is null when there is no
    /// obstacle, or when sublevels have been loaded or unloaded since the first was added.
    std::shared_ptr<const Layout> unobstructed;

    /// The identity is the same in all snapshots of one `World`, and different in every other world.
    [[nodiscard]] std::weak_ptr<const void> identity() const { return areas; }
    /// Records in an answer which snapshot it was found in.
    template <class Outcome>
    void stamp(Outcome& outcome) const {
        outcome.revision = revision;
        outcome.found_in = areas;
    }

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

inline bool same_world(const std::weak_ptr<const void>& a, const std::weak_ptr<const void>& b) {
    return !a.owner_before(b) && !b.owner_before(a);
}

/// Gives the library access to the private state of its public handles.
struct Access {
    static const WorldState& state(const Snapshot& snapshot) { return *snapshot.state_; }
    static Snapshot snapshot(std::shared_ptr<const WorldState> state) { return Snapshot(std::move(state)); }
};

}  // namespace nav::detail
