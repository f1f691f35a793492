#include "world/edit/world_change.h"

#include "base/failure.h"
#include "base/message.h"
#include "world/entities/entity_table.h"
#include "world/graph/cell_rebuild.h"

namespace nav::detail {
namespace {

/// Records a chunk's volumes in the index. A chunk from memory may be new to the index, or have other volumes.
void remember_volumes(std::shared_ptr<const Index>& index, const Chunk& chunk) {
    const auto known = std::ranges::find(index->sublevels, chunk.sublevel, &IndexedSublevel::name);
    if (known != index->sublevels.end() && known->volumes == chunk.volumes) return;
    const auto position = static_cast<std::size_t>(known - index->sublevels.begin());
    auto updated = std::make_shared<Index>(*index);
    if (position == updated->sublevels.size()) updated->sublevels.push_back({.name = chunk.sublevel});
    updated->sublevels[position].volumes = chunk.volumes;
    index = std::move(updated);
}

/// Loads and unloads the change's chunks, and returns their volumes.
std::vector<VoxelBox> stream_chunks(const WorldChange& change, WorldState& world) {
    std::vector<VoxelBox> changed;
    const auto note_changed = [&](const Chunk& chunk) {
        changed.insert(changed.end(), chunk.coverage.begin(), chunk.coverage.end());
    };
    const auto take_out = [&](std::string_view name) {
        const auto place = std::ranges::lower_bound(world.chunks, name, {}, WorldState::name_of);
        if (place == world.chunks.end() || WorldState::name_of(*place) != name) return place;
        note_changed((*place)->chunk);
        return world.chunks.erase(place);
    };
    for (const std::string& name : change.unload) take_out(name);
    for (const auto& loaded : change.load) {
        world.chunks.insert(take_out(loaded->chunk.sublevel), loaded);
        note_changed(loaded->chunk);
        remember_volumes(world.index, loaded->chunk);
    }
    if (!change.load.empty()) refuse_incompatible(world, {});
    return changed;
}

/// Returns the boxes at the ends of all links. Disabled links count too, so that enabling one needs no new labels.
std::vector<BoxRef> link_ends(const WorldState& world) {
    std::vector<BoxRef> ends;
    for (const Link& link : world.index->annotations.links) {
        for (const Vec3& end : {link.from, link.to}) {
            if (const auto place = place_at(world.cells, end / world.agent.voxel_size)) ends.push_back(place->box);
        }
    }
    return ends;
}

/// Updates the cells and components. Dead ends cannot be updated locally, and answers must not depend on the order of
/// edits, so they are not recorded in a world that has any obstacle.
void update_layout(const WorldState& before, std::span<const VoxelBox> changed, bool streamed, WorldState& after) {
    const bool clear = after.obstacles->empty();
    if (clear || streamed) after.unobstructed.reset();
    if (clear && !streamed && before.unobstructed) {
        after.cells = before.unobstructed->cells;
        after.components = before.unobstructed->components;
        return;
    }
    if (!clear && !streamed && before.obstacles->empty()) {
        after.unobstructed = std::make_shared<Layout>(Layout{before.cells, before.components});
    }
    const CellChanges changes = rebuild_cells(after, changed);
    if (clear || streamed) {
        after.components = Components(after.cells, *after.areas);
        if (clear) after.components.find_dead_ends(after.cells, link_ends(after));
    } else {
        after.components.update(before.cells, after.cells, changes, *after.areas);
    }
}

}  // namespace

void refuse_incompatible(const WorldState& world, const std::set<std::string>& chunkless) {
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        for (const std::uint32_t position : sublevel.incompatible) {
            const std::string& other = world.index->sublevels[position].name;
            const bool other_is_loaded = world.loaded(other) != nullptr || chunkless.contains(other);
            if (world.loaded(sublevel.name) == nullptr || !other_is_loaded) continue;
            fail(ErrorCode::incompatible,
                 "sublevels {0} and {1} cannot be loaded together, since {0} was baked without the geometry of {1}; "
                 "load one of them, or a load set",
                 excerpt(sublevel.name), excerpt(other));
        }
    }
}

WorldState empty_world(const AgentProfile& agent, std::shared_ptr<const Index> index) {
    WorldState world{.agent = agent,
                     .index = std::move(index),
                     .obstacles = std::make_shared<Obstacles>(),
                     .entities = std::make_shared<EntityTable>(agent.voxel_size)};
    world.areas = std::make_shared<AreaMap>(world.index->annotations.modifiers, agent.voxel_size);
    for (const Link& link : world.index->annotations.links) world.links_enabled.push_back(link.enabled);
    return world;
}

std::shared_ptr<const WorldState> apply_change(const WorldState& before, const WorldChange& change) {
    auto after = std::make_shared<WorldState>(before);
    if (change.obstacles) after->obstacles = change.obstacles;
    if (change.entities) after->entities = change.entities;
    if (change.links_enabled) after->links_enabled = *change.links_enabled;

    std::vector<VoxelBox> changed = stream_chunks(change, *after);
    const bool streamed = !changed.empty();
    changed.insert(changed.end(), change.obstructed.begin(), change.obstructed.end());
    if (!changed.empty()) update_layout(before, changed, streamed, *after);
    if (!changed.empty() || after->links_enabled != before.links_enabled) {
        ++after->revision;
        after->link_edges =
            LinkEdges(after->cells, after->index->annotations.links, after->links_enabled, after->agent.voxel_size);
    }
    return after;
}

}  // namespace nav::detail
