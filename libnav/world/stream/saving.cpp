#include "world/stream/saving.h"

#include "world/entities/entity_table.h"

namespace nav::detail {
namespace {

void save_entities(const WorldState& world, SavedWorld& saved) {
    std::map<EntityId, std::size_t> baked;
    saved.baked_entities = world.index->entities;
    for (std::size_t position = 0; position < saved.baked_entities.size(); ++position) {
        Entity& entity = saved.baked_entities[position];
        entity.id = world.baked_ids->of_entity(position);
        baked.emplace(entity.id, position);
        if (saved.loaded.contains(entity.sublevel) && world.entities->find(entity.id) == nullptr)
            saved.removed_entities.push_back(entity.id);
    }
    const auto& records = world.entities->records();
    for (auto at = records.lower_bound(0); at != records.end(); at = records.next(at)) {
        const Entity& entity = *records[at].entity;
        const auto original = baked.find(entity.id);
        if (original == baked.end() || saved.baked_entities[original->second] != entity)
            saved.entities.push_back(entity);
    }
}

void save_annotations(const WorldState& world, SavedWorld& saved) {
    const Annotations& baked = world.index->annotations;
    const LiveAnnotations& live = *world.annotations;
    for (std::size_t i = 0; i < baked.modifiers.size(); ++i)
        saved.baked_modifiers.push_back({baked.modifiers[i], world.baked_ids->of_modifier(i)});
    for (std::size_t i = 0; i < live.modifiers.size(); ++i)
        saved.modifiers.push_back({live.modifiers[i], live.modifier_ids[i]});
    saved.baked_links = baked.links;
    saved.links = live.links;
    for (std::size_t i = 0; i < live.links.size(); ++i) {
        if (!live.links_enabled[i]) saved.disabled_links.insert(live.links[i].name);
    }
}

}  // namespace

SavedWorld state_to_save(const WorldState& world, const std::set<std::string>& chunkless, const LastIds& ids) {
    SavedWorld saved{.last_ids = ids, .absent_pieces = *world.absent_pieces};
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        const bool is_loaded = world.loaded(sublevel.name) != nullptr || chunkless.contains(sublevel.name);
        (is_loaded ? saved.loaded : saved.unloaded).insert(sublevel.name);
    }
    for (const PlacedObstacle& obstacle : *world.obstacles) {
        if (!obstacle.key().carried) saved.obstacles.emplace(obstacle.key().id, obstacle.given());
    }
    save_entities(world, saved);
    save_annotations(world, saved);
    return saved;
}

}  // namespace nav::detail
