#pragma once

#include <memory>
#include <vector>

#include "nav/world.h"
#include "world/graph/area_history.h"
#include "world/graph/cell_map.h"
#include "world/graph/components.h"
#include "world/graph/dead_ends.h"
#include "world/graph/ground/ground_stacks.h"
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

/// The modifiers, links and rules that a world has now.
struct LiveAnnotations : Annotations {
    /// There is one id for each modifier, and one flag for each link.
    std::vector<ModifierId> modifier_ids;
    std::vector<bool> links_enabled;
};

/// The ids of the bake's entities and modifiers. They count from 1, unless a save from another bake has been restored.
struct BakedIds {
    std::vector<EntityId> entities;
    std::vector<ModifierId> modifiers;

    [[nodiscard]] EntityId of_entity(std::size_t position) const {
        return entities.empty() ? position + 1 : entities[position];
    }
    [[nodiscard]] ModifierId of_modifier(std::size_t position) const {
        return modifiers.empty() ? position + 1 : modifiers[position];
    }
};

/// What a `Snapshot` points to: the world as one agent meets it. No pointer in it is null, unless its comment says so.
struct WorldState {
    AgentProfile agent;
    /// Where further sublevels are loaded from. It is null in a world from `World::create`.
    std::shared_ptr<const FileSource> source;
    bool with_collision = true;
    std::shared_ptr<PageCache> collision_pages = std::make_shared<PageCache>();
    /// The bake's index. Its sublevels are all that the world knows, including those loaded from memory.
    std::shared_ptr<const Index> index;
    LoadedChunks chunks;
    std::shared_ptr<const LiveAnnotations> annotations;
    std::shared_ptr<const AbsentPieces> absent_pieces = std::make_shared<AbsentPieces>();
    std::shared_ptr<const BakedIds> baked_ids = std::make_shared<BakedIds>();

    std::shared_ptr<const Obstacles> obstacles;
    std::shared_ptr<const EntityTable> entities;
    std::uint64_t revision = 0;
    /// This is the same in all of an agent's snapshots of one `World`, and different in all others.
    std::shared_ptr<const void> identity = std::make_shared<char>();
    std::shared_ptr<const AreaHistory> area_history = std::make_shared<AreaHistory>();

    // The remaining members are derived from those above.
    std::shared_ptr<const AreaMap> areas;
    std::shared_ptr<const SublevelMap> sublevels;
    CellMap cells;
    Components components;
    GroundStacks stacks;
    LinkEdges link_edges;
    std::shared_ptr<const WholeWorldFacts> facts;

    /// Records in an answer which snapshot it was found in.
    template <class Outcome>
    void stamp(Outcome& outcome) const {
        outcome.revision = revision;
        outcome.found_in = identity;
    }

    [[nodiscard]] AreaId area_of(const BoxRef& ref) const { return cells[ref.slot].area_of(ref.box); }
    [[nodiscard]] const Link& link_of(const LinkEdge& edge) const {
        return edge.leap != nullptr ? *edge.leap : annotations->links[edge.link];
    }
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

/// One moment of a world, for each of its agents.
using AgentStates = std::vector<std::shared_ptr<const WorldState>>;

/// Gives the library access to the private state of its public handles.
struct Access {
    static const WorldState& state(const Snapshot& snapshot) { return *snapshot.state_; }
    static Snapshot snapshot(std::shared_ptr<const WorldState> state) { return Snapshot(std::move(state)); }
    static Snapshot snapshot(const AgentStates& states) {
        return Snapshot(states.front(), states.size() > 1 ? std::make_shared<AgentStates>(states) : nullptr);
    }
};

}  // namespace nav::detail
