#pragma once

#include <map>
#include <set>

#include "base/bytes.h"
#include "nav/cells.h"

namespace nav::detail {

/// The last ids that a world gave out.
struct LastIds {
    ObstacleId obstacle = 0;
    EntityId entity = 0;
    ModifierId modifier = 0;
};

/// The run-time state of a world. schemas/save.fbs describes the members.
struct SavedWorld {
    std::set<std::string> loaded;
    std::set<std::string> unloaded;
    LastIds last_ids;
    std::map<ObstacleId, Obstacle> obstacles;
    std::set<std::string> absent_pieces;
    std::vector<Entity> baked_entities;
    std::vector<Entity> entities;
    std::vector<EntityId> removed_entities;
    std::vector<ListedModifier> baked_modifiers;
    std::vector<ListedModifier> modifiers;
    std::vector<Link> baked_links;
    std::vector<Link> links;
    std::set<std::string> disabled_links;
};

Bytes encode_save(const SavedWorld& saved);

/// Validates every part, and that no list has an id or a name twice. Throws `Failure`.
SavedWorld decode_save(ByteView bytes);

}  // namespace nav::detail
