#pragma once

#include <string>
#include <vector>

#include "world/edit/draft.h"

namespace nav::detail {

/// Adds the entity with its obstacle, or replaces the one that has its id.
void put_entity(Draft& draft, Entity entity);
/// The entity must be there.
void take_entity(Draft& draft, EntityId id);

/// Adds the baked entities of sublevels that were not loaded before. `sublevels` is sorted.
void bring_entities(Draft& draft, const std::vector<std::string>& sublevels);

/// Throws the `Failure` that adding the entity would throw if its sublevel were loaded.
void check_entity(const WorldState& world, const Entity& entity);

/// Removes every entity of a sublevel.
void drop_entities(Draft& draft, const std::string& sublevel);

}  // namespace nav::detail
