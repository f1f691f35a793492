#pragma once

#include "base/failure.h"
#include "nav/entities.h"
#include "support/worlds.h"

// An error from the library throws, and so fails the test with its message.

namespace nav::test {

using detail::unwrap;
using Ids = std::vector<EntityId>;

inline EntityId add(World& world, const Entity& entity) {
    return unwrap(world.edit([&](Edit& edit) { return edit.add_entity(entity); }));
}

inline Ids ids_of(const std::vector<const Entity*>& entities) {
    Ids ids;
    for (const Entity* entity : entities) ids.push_back(entity->id);
    return ids;
}

inline Ids ids_of(const Nearest& nearest) {
    Ids ids;
    for (const FoundEntity& found : nearest.entities) ids.push_back(found.entity->id);
    return ids;
}

}  // namespace nav::test
