#pragma once

#include <memory>
#include <vector>

#include "nav/world.h"
#include "world/graph/cell_map.h"
#include "world/graph/components.h"
#include "world/graph/dead_ends.h"
#include "world/graph/link_edges.h"
#include "world/graph/loaded_chunks.h"
#include "world/graph/obstacles.h"
#include "world/graph/sublevel_map.h"

namespace nav::detail {

class EntityTable;

/// What is worked out from all of a snapshot's cells, and so only when it is first needed.
struct WholeWorldFacts {
    Lazy<Components> numbering;
    Lazy<DeadEnds> dead_ends;
};

/// What a `Snapshot` points to. No pointer in it is null, unless its comment says so.
struct WorldState {
    AgentProfile agent;
    /// Where further sublevels are loaded from. It is null in a world from `World::create`.
    std::shared_ptr<const FileSource> source;
    bool with_collision = true;
    std::shared_ptr<PageCache> collision_pages = std::make_shared<PageCache>();
    /// The bake's index. Its sublevels are all that the world knows, including those loaded from memory.
    std::shared_ptr<const Index> index;
    LoadedChunks chunks;
    std::shared_ptr<const AreaMap> areas;
    std::shared_ptr<const Obstacles> obstacles;
    std::shared_ptr<const EntityTable> entities;
    std::vector<bool> links_enabled;  ///< There is one flag for each link of the index.
    std::uint64_t revision = 0;

    // The remaining members are derived from those above.
    std::shared_ptr<const SublevelMap> sublevels;
    CellMap cells;
    Components components;
    LinkEdges link_edges;
    std::shared_ptr<const WholeWorldFacts> facts;

    /// The identity is the same in all snapshots of one `World`, and different in every other world.
    [[nodiscard]] std::weak_ptr<const void> identity() const { return areas; }
    /// Records in an answer which snapshot it was found in.
    template <class Outcome>
    void stamp(Outcome& outcome) const {
        outcome.revision = revision;
        outcome.found_in = areas;
    }

    [[nodiscard]] AreaId area_of(const BoxRef& ref) const { return cells[ref.slot].area_of(ref.box); }
    [[nodiscard]] const LoadedChunk* loaded(const std::string& sublevel) const { return chunks.find(sublevel); }
    [[nodiscard]] std::uint32_t component_of(const BoxRef& ref) const {
        return components.of(ref.slot, cells[ref.slot].region_of(ref.box));
    }

    /// Returns the components with the numbers that users see, which do not depend on the order of loading or editing.
    [[nodiscard]] const Components& numbering() const;
    [[nodiscard]] const DeadEnds& dead_ends() const;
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
