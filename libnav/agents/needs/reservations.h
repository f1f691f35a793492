#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/entities.h"
#include "nav/world.h"

namespace nav::detail {

/// The entities that one agent has reserved. The world's entity table is the authority: the game can remove or release
/// an entity at any time, and streaming can replace one.
class AgentReservations {
public:
    AgentReservations(World& world, std::uint64_t holder) : world_(&world), holder_(holder) {}

    /// Whether the entity is free, or reserved by this agent.
    [[nodiscard]] bool is_available(const Entity& entity) const;

    /// Reserves the entity for the running action, and releases the action's earlier reservation. Returns false if the
    /// entity is gone or another agent has it.
    bool reserve(EntityId id);
    /// Releases the running action's reservation or, with `keep`, holds it until `release_all`.
    void end_action(bool keep);
    void release_all();
    /// Forgets the reservations that the world no longer has, and returns whether there were any.
    bool forget_lost();

    /// Removes the entity from the world and returns it, or nothing if it is gone or another agent has it.
    std::optional<Entity> take(EntityId id);

    template <class Archive>
    void transfer(Archive& archive) {
        archive(holder_, for_action_, for_method_);
    }

private:
    [[nodiscard]] bool has(EntityId id) const;
    void release(EntityId id);

    World* world_;
    std::uint64_t holder_;
    /// The running action's reservation, or 0. It is never also in `for_method_`.
    EntityId for_action_ = 0;
    std::vector<EntityId> for_method_;
};

}  // namespace nav::detail
