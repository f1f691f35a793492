#include "world/edit/world_change.h"

#include <map>
#include "base/failure.h"
#include "base/message.h"
#include "voxel/profile.h"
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

/// Returns a box around all the voxels that a piece can block.
Bounds piece_reach(const IndexedPiece& piece, const AgentProfile& agent) {
    return piece.bounds.grown(reach_of(agent) + agent.voxel_size);
}

/// Records the chunks' pieces in the index, as one from memory may have others.
void remember_pieces(std::span<const std::shared_ptr<const LoadedChunk>> chunks, WorldState& world) {
    std::shared_ptr<Index> updated;
    for (const auto& loaded : chunks) {
        for (const ChunkPiece& piece : loaded->chunk.pieces) {
            VoxelBox hull;
            for (const PieceTile& tile : piece.tiles) hull = hull.joined(tile.hull);
            const auto place_in = [&](auto& pieces) {
                return std::ranges::lower_bound(pieces, piece.name, {}, &IndexedPiece::name);
            };
            const auto known = place_in(world.index->pieces);
            const bool is_known = known != world.index->pieces.end() && known->name == piece.name;
            if (hull.empty() ||
                (is_known && voxels_in(piece_reach(*known, world.agent), world.agent.voxel_size).clipped(hull) == hull))
                continue;
            if (!updated) world.index = updated = std::make_shared<Index>(*world.index);
            const auto place =
                is_known ? place_in(updated->pieces) : updated->pieces.insert(place_in(updated->pieces), {piece.name});
            place->bounds.add(
                {corner_of(hull.lo) * world.agent.voxel_size, corner_of(hull.hi) * world.agent.voxel_size});
        }
    }
}

/// Adds the voxels of the pieces that have been switched.
void add_switched_pieces(const AbsentPieces& before, const WorldState& world, std::vector<VoxelBox>& changed) {
    std::vector<std::string> switched;
    std::ranges::set_symmetric_difference(before, *world.absent_pieces, std::back_inserter(switched));
    for (const std::string& name : switched) {
        const IndexedPiece& known = world.index->pieces[find_piece(*world.index, name)];
        for (const std::uint32_t sublevel : world.sublevels->around(piece_reach(known, world.agent))) {
            const LoadedChunk* loaded = world.loaded(world.index->sublevels[sublevel].name);
            if (loaded == nullptr) continue;
            for (const ChunkPiece& piece :
                 std::ranges::equal_range(loaded->chunk.pieces, name, {}, &ChunkPiece::name)) {
                for (const PieceTile& tile : piece.tiles) changed.push_back(tile.hull);
            }
        }
    }
}

/// Makes the world's areas anew, and adds the voxels of the modifiers that have come, moved or gone.
void change_areas(const WorldState& before, WorldState& world, std::vector<VoxelBox>& changed) {
    const LiveAnnotations& was = *before.annotations;
    const LiveAnnotations& now = *world.annotations;
    world.areas = std::make_shared<AreaMap>(now.modifiers, world.agent, world.index->frame.z_up, before.areas.get());
    // Most edits leave all but a few modifiers as they were, at the two ends of the list.
    const auto is_kept = [&](std::size_t old, std::size_t i) {
        return was.modifier_ids[old] == now.modifier_ids[i] && was.modifiers[old] == now.modifiers[i];
    };
    std::size_t first = 0;
    std::size_t old_end = was.modifiers.size();
    std::size_t end = now.modifiers.size();
    while (first < std::min(old_end, end) && is_kept(first, first)) ++first;
    for (; first < std::min(old_end, end) && is_kept(old_end - 1, end - 1); --end) --old_end;
    std::map<ModifierId, std::size_t> gone;
    for (std::size_t i = first; i < old_end; ++i) gone.emplace(was.modifier_ids[i], i);
    std::vector<std::size_t> come;
    std::size_t earliest = 0;
    for (std::size_t i = first; i < end; ++i) {
        const auto old = gone.find(now.modifier_ids[i]);
        const auto effect = [](const Modifier& one) { return std::tie(one.cost, one.area, one.medium); };
        // The order decides the medium, and a restored save may have another.
        if (old != gone.end() && old->second >= earliest &&
            before.areas->volumes()[old->second] == world.areas->volumes()[i] &&
            effect(was.modifiers[old->second]) == effect(now.modifiers[i])) {
            earliest = old->second;
            gone.erase(old);
        } else {
            come.push_back(i);
        }
    }
    const auto history = std::make_shared<AreaHistory>(*before.area_history);
    for (const auto& [id, i] : gone)
        history->note_departure(id, was.modifiers[i], changed.emplace_back(before.areas->volumes()[i]),
                                before.revision + 1);
    for (const std::size_t i : come)
        history->note_arrival(now.modifier_ids[i], now.modifiers[i], changed.emplace_back(world.areas->volumes()[i]),
                              before.revision + 1);
    world.area_history = history;
}

/// A route knows a link by its name and ends, which a link on other terms may have too.
void note_new_links(const WorldState& before, WorldState& world) {
    std::map<std::string_view, const Link*> known;
    for (const Link& link : before.annotations->links) known.emplace(link.name, &link);
    const auto terms = [](const Link& link) { return std::tie(link.action, link.cost, link.ability); };
    const auto history = std::make_shared<AreaHistory>(*world.area_history);
    for (const Link& link : world.annotations->links) {
        const auto old = known.find(link.name);
        if (old != known.end() && terms(*old->second) == terms(link)) continue;
        for (const Vec3& end : {link.from, link.to})
            history->note_link_end(end / world.agent.voxel_size, before.revision + 1);
    }
    world.area_history = history;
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
    remember_pieces(change.load, world);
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
    world.areas = std::make_shared<AreaMap>(world.index->annotations.modifiers, agent, world.index->frame.z_up);
    world.sublevels = std::make_shared<SublevelMap>(*world.index);
    world.facts = std::make_shared<WholeWorldFacts>();
    LiveAnnotations live{world.index->annotations};
    for (ModifierId id = 1; id <= live.modifiers.size(); ++id) live.modifier_ids.push_back(id);
    for (const Link& link : live.links) live.links_enabled.push_back(link.enabled);
    world.annotations = std::make_shared<LiveAnnotations>(std::move(live));
    return world;
}

std::shared_ptr<const WorldState> apply_change(const WorldState& before, const WorldChange& change) {
    auto after = std::make_shared<WorldState>(before);
    if (change.obstacles) after->obstacles = change.obstacles;
    if (change.entities) after->entities = change.entities;
    if (change.annotations) after->annotations = change.annotations;
    if (change.absent_pieces) after->absent_pieces = change.absent_pieces;
    if (change.baked_ids) after->baked_ids = change.baked_ids;
    const LiveAnnotations& was = *before.annotations;
    const LiveAnnotations& now = *after->annotations;
    const bool modifiers_changed =
        change.annotations && (now.modifiers != was.modifiers || now.modifier_ids != was.modifier_ids);
    const bool links_changed = change.annotations && now.links != was.links;
    const bool links_switched = change.annotations && now.links_enabled != was.links_enabled;
    const bool pieces_switched = change.absent_pieces && *change.absent_pieces != *before.absent_pieces;

    std::vector<VoxelBox> changed = stream_chunks(change, *after);
    changed.insert(changed.end(), change.obstructed.begin(), change.obstructed.end());
    if (pieces_switched) add_switched_pieces(*before.absent_pieces, *after, changed);
    if (modifiers_changed) change_areas(before, *after, changed);
    if (links_changed) note_new_links(before, *after);
    if (!changed.empty()) {
        const CellChanges changes = rebuild_cells(*after, changed);
        after->components.update(before.cells, *before.areas, after->cells, *after->areas, changes);
        if (after->agent.walk) after->stacks.update(before.cells, after->cells, changes, up_axis_of(after->agent));
    }
    if (!changed.empty() || links_changed) after->facts = std::make_shared<WholeWorldFacts>();
    if (!changed.empty() || links_changed || links_switched) after->link_edges = LinkEdges(*after);
    // This looks at what was changed and not at the voxels, so that all agents of a world have the same revision.
    if (!change.load.empty() || !change.unload.empty() || change.obstacles || pieces_switched || modifiers_changed ||
        links_changed || links_switched)
        ++after->revision;
    return after;
}

}  // namespace nav::detail
