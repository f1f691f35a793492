#include "world/edit/world_change.h"

#include "base/failure.h"
#include "base/message.h"
#include "world/entities/entity_table.h"
#include "world/graph/cell_rebuild.h"

namespace nav::detail {
namespace {

/// Records the chunks' volumes in the index. A chunk from memory may be new to the index, or have other volumes.
void remember_volumes(std::span<const std::shared_ptr<const LoadedChunk>> chunks, WorldState& world) {
    std::shared_ptr<Index> updated;
    for (const auto& loaded : chunks) {
        const Chunk& chunk = loaded->chunk;
        const std::optional<std::uint32_t> known = world.sublevels->find(*world.index, chunk.sublevel);
        if (known && world.index->sublevels[*known].volumes == chunk.volumes) continue;
        if (!updated) updated = std::make_shared<Index>(*world.index);
        if (!known) updated->sublevels.push_back({.name = chunk.sublevel});
        (known ? updated->sublevels[*known] : updated->sublevels.back()).volumes = chunk.volumes;
    }
    if (!updated) return;
    world.sublevels = std::make_shared<SublevelMap>(*updated);
    world.index = std::move(updated);
}

/// Loads and unloads the change's chunks, and returns their volumes.
std::vector<VoxelBox> stream_chunks(const WorldChange& change, WorldState& world) {
    std::vector<VoxelBox> changed;
    const auto note_changed = [&](const LoadedChunk* loaded) {
        if (loaded != nullptr)
            changed.insert(changed.end(), loaded->chunk.coverage.begin(), loaded->chunk.coverage.end());
    };
    for (const std::string& name : change.unload) {
        note_changed(world.loaded(name));
        world.chunks.erase(name);
    }
    for (const auto& loaded : change.load) {
        note_changed(world.loaded(loaded->chunk.sublevel));
        note_changed(loaded.get());
        world.chunks.put(loaded);
    }
    remember_volumes(change.load, world);
    if (!change.load.empty()) refuse_incompatible(world, {});
    return changed;
}

}  // namespace

void refuse_incompatible(const WorldState& world, const std::set<std::string>& chunkless) {
    for (const std::uint32_t exclusive : world.sublevels->exclusive()) {
        const IndexedSublevel& sublevel = world.index->sublevels[exclusive];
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
    world.sublevels = std::make_shared<SublevelMap>(*world.index);
    world.facts = std::make_shared<WholeWorldFacts>();
    for (const Link& link : world.index->annotations.links) world.links_enabled.push_back(link.enabled);
    return world;
}

std::shared_ptr<const WorldState> apply_change(const WorldState& before, const WorldChange& change) {
    auto after = std::make_shared<WorldState>(before);
    if (change.obstacles) after->obstacles = change.obstacles;
    if (change.entities) after->entities = change.entities;
    if (change.links_enabled) after->links_enabled = *change.links_enabled;

    std::vector<VoxelBox> changed = stream_chunks(change, *after);
    changed.insert(changed.end(), change.obstructed.begin(), change.obstructed.end());
    if (!changed.empty()) {
        const CellChanges changes = rebuild_cells(*after, changed);
        after->components.update(before.cells, after->cells, changes, *after->areas);
        after->facts = std::make_shared<WholeWorldFacts>();
    }
    const bool graph_changed = !changed.empty() || after->links_enabled != before.links_enabled;
    if (graph_changed) {
        after->link_edges =
            LinkEdges(after->cells, after->index->annotations.links, after->links_enabled, after->agent.voxel_size);
    }
    // An obstacle that keeps its voxels has still moved for a ray or a sphere.
    if (graph_changed || change.obstacles) ++after->revision;
    return after;
}

}  // namespace nav::detail
