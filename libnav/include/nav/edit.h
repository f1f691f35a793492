#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "nav/geometry.h"
#include "nav/obstacle.h"
#include "nav/travel.h"

namespace nav {

namespace detail {
class Draft;
}

// A world never gives out 0. It never gives out an id twice, except those given since a save that it has restored.
using ObstacleId = std::uint64_t;
using EntityId = std::uint64_t;
using ModifierId = std::uint64_t;

/// A list, an object, null or a whole number too large for a double, as compact JSON with sorted keys.
struct JsonText {
    std::string text{};

    friend auto operator<=>(const JsonText&, const JsonText&) = default;
};

using PropertyValue = std::variant<bool, double, std::string, JsonText>;
using Properties = std::map<std::string, PropertyValue, std::less<>>;

/// A thing in the world that queries can look for.
struct Entity {
    Vec3 at{};
    Properties properties{};
    /// An obstacle makes the entity solid. It is relative to `at`, so it moves with the entity.
    std::optional<Obstacle> obstacle{};
    /// The entity is removed when this sublevel is unloaded. If the name is empty, the entity stays.
    std::string sublevel{};

    // The world sets the next two members.
    EntityId id = 0;
    /// The holder that has reserved the entity, or 0 if it is free.
    std::uint64_t holder = 0;

    friend bool operator==(const Entity&, const Entity&) = default;
};

/// A group of changes under way; see `World::edit`. Each call sees those before it. A call fails on an unknown id or
/// name, or on a shape or point that is not finite or is inside out. The whole group then fails, and later calls do
/// nothing and return 0 or false.
class Edit {
public:
    ObstacleId block(const Obstacle& obstacle);
    /// Removes an obstacle. Space stays blocked where other obstacles are.
    void unblock(ObstacleId id);
    void move_obstacle(ObstacleId id, const Obstacle& obstacle);

    /// Switches a piece of the bake off or on, whether its sublevels are loaded or not.
    void set_piece(const std::string& name, bool present);

    /// Where modifiers overlap, an added one decides the medium.
    ModifierId add_modifier(const Modifier& modifier);
    /// These two also take the ids of baked modifiers; see `list_modifiers`.
    void move_modifier(ModifierId id, const Bounds& volume);
    void remove_modifier(ModifierId id);

    /// No other link may have the name.
    void add_link(const Link& link);
    /// These three also take the names of baked links.
    void move_link(const std::string& name, const Vec3& from, const Vec3& to);
    void remove_link(const std::string& name);
    void set_link(const std::string& name, bool enabled);

    /// Adds an entity and returns its id. Its `sublevel`, if it has one, must be loaded.
    EntityId add_entity(Entity entity);
    void move_entity(EntityId id, const Vec3& to);
    /// Replaces all of the entity's properties.
    void set_properties(EntityId id, Properties properties);
    void remove_entity(EntityId id);
    /// Reserves an entity for `holder`, which is any number but 0. Returns false when another holder has the entity or
    /// it no longer exists; that does not fail the group.
    bool reserve(EntityId id, std::uint64_t holder);
    /// Ends a reservation. Returns false when `holder` does not have the entity or it no longer exists; that does not
    /// fail the group.
    bool release(EntityId id, std::uint64_t holder);

private:
    friend class World;
    explicit Edit(detail::Draft& draft) : draft_(&draft) {}

    detail::Draft* draft_;
};

}  // namespace nav
