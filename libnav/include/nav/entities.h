#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/edit.h"
#include "nav/query.h"

// Reading and finding entities; `Edit` changes them. A pointer to an entity is valid while its snapshot lives.

namespace nav {

namespace detail {
class NearestJob;
}

/// The default one matches every entity.
struct EntityFilter {
    /// An entity must have each of these, with an equal value of the same type.
    Properties where{};
    /// Unset means any, and empty means those of no sublevel.
    std::optional<std::string> sublevel{};
    /// Leave out the reserved ones, except those that `holder` has.
    bool skip_reserved = false;
    std::uint64_t holder = 0;

    [[nodiscard]] bool matches(const Entity& entity) const;
};

/// Null when there is none with that id.
[[nodiscard]] const Entity* find_entity(const Snapshot& world, EntityId id);
/// In order of id. The work grows with the entities that have the filter's rarest property or its sublevel.
[[nodiscard]] std::vector<const Entity*> list_entities(const Snapshot& world, const EntityFilter& filter = {});

enum class NearestOrder : std::uint8_t {
    cost,
    /// Those in the start's region first, then those one region away, and so on. It measures no way, so `max_cost`
    /// limits the straight distance, and that stands in for `length` and `cost` unless paths are asked for.
    region,
};

struct NearestOptions {
    EntityFilter filter{};
    /// The most entities to give; at least 1.
    std::size_t count = 1;
    /// Leave out those that cost more to reach.
    std::optional<double> max_cost{};
    NearestOrder order = NearestOrder::cost;
    bool with_paths = false;
    /// The search goes by `traveller`, `snap`, `heuristic_scale`, `sight` and `budget`, and paths by `smooth` too.
    PathOptions path{};
};

struct FoundEntity {
    const Entity* entity = nullptr;
    /// Where to fly to: its position or, when that is blocked, the nearest free point on its side of any surface.
    Vec3 approach{};
    /// Of the way there, before any smoothing.
    double length = 0;
    double cost = 0;
    /// It has no points unless paths were asked for.
    Path path{};
};

struct Nearest {
    /// `found` with at least one entity, and `unreachable` with none. After `over_budget` there may be some, but nearer
    /// ones may have been missed. The others concern the start.
    PathStatus status = PathStatus::unreachable;
    /// Nearest first, and of equal ones the lowest id.
    std::vector<FoundEntity> entities{};
    /// How far snapping moved the start.
    double start_moved = 0;
    /// The start or an approach was moved without collision triangles, so it may have passed through a thin surface.
    bool snap_unchecked = false;
    PathStats stats{};
};

/// Scratch memory for finding entities. Use one for each thread and keep it. It serves any snapshot, and no answer
/// depends on what it was asked before. Errors are as for `Query`.
class EntityQuery {
public:
    EntityQuery();
    EntityQuery(EntityQuery&& other) noexcept;
    EntityQuery& operator=(EntityQuery&& other) noexcept;
    EntityQuery(const EntityQuery&) = delete;
    EntityQuery& operator=(const EntityQuery&) = delete;
    ~EntityQuery();

    /// The matching entities that are cheapest to reach. One that the traveller cannot reach is never among them.
    Result<Nearest> nearest(const Snapshot& world, const Vec3& from, const NearestOptions& options = {});
    /// The `FoundEntity::approach` of one entity, which takes no search. Nothing when the entity is gone or cannot be
    /// reached from `from`. Of the options it uses `snap` and `traveller`.
    Result<std::optional<Vec3>> approach(const Snapshot& world, const Vec3& from, EntityId id,
                                         const PathOptions& options = {});

private:
    std::unique_ptr<detail::NearestJob> job_;
};

}  // namespace nav
