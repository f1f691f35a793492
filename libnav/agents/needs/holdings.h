#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/entities.h"
#include "nav/world.h"

namespace nav::detail {

/// The entities that one agent has reserved. The world has the last word, since they can be removed, released or
/// replaced by fresh ones at any time.
class Holdings {
public:
    Holdings(World& world, std::uint64_t holder) : world_(&world), holder_(holder) {}

    /// It is free, or one of these.
    [[nodiscard]] bool may_have(const Entity& entity) const;

    /// Reserves it for the running action, in place of what that had marked. False when it is gone or another has it.
    bool mark(EntityId id);
    /// Releases what the running action had marked, unless it is to be kept or was kept before.
    void end_action(bool keep);
    void release_all();
    /// Forgets those that it no longer holds, and returns whether there were any.
    bool forget_lost();

    /// Removes it from the world. Nothing when it is gone or another has it.
    std::optional<Entity> take(EntityId id);

private:
    [[nodiscard]] bool has(EntityId id) const;
    void release(EntityId id);

    World* world_;
    std::uint64_t holder_;
    /// Never one of `kept_`.
    EntityId marked_ = 0;
    std::vector<EntityId> kept_;
};

}  // namespace nav::detail
