#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/edit.h"
#include "nav/query.h"

// This header reads and finds entities; `Edit` changes them. A pointer to an entity is valid while its snapshot lives.

namespace nav {

namespace detail {
class NearestJob;
}

/// A default filter matches every entity.
struct EntityFilter {
    /// An entity must have each of these, with an equal value of the same type.
    Properties where{};
    /// The entity's sublevel. Unset means any, and empty means entities of no sublevel.
    std::optional<std::string> sublevel{};
    /// Leave out reserved entities, except those that `holder` has reserved.
    bool skip_reserved = false;
    std::uint64_t holder = 0;

    [[nodiscard]] bool matches(const Entity& entity) const;
};

/// Returns null when no entity has that id.
[[nodiscard]] const Entity* find_entity(const Snapshot& world, EntityId id);
/// Returns the matches in order of id. The work grows with the number of entities that have the filter's rarest
/// property or its sublevel.
[[nodiscard]] std::vector<const Entity*> list_entities(const Snapshot& world, const EntityFilter& filter = {});

/// Returns a warning, for people, about each property of `where` that some entities miss only narrowly: by case, by a
/// typo, or by how an accent is stored. It looks at every entity, so it is meant for tools.
[[nodiscard]] std::vector<std::string> near_miss_warnings(const Snapshot& world, const Properties& where);

enum class NearestOrder : std::uint8_t {
    cost,
    /// Entities in the start's region come first, then those one region away, and so on. This order measures no path,
    /// so `max_cost` limits the straight distance, which also stands in for `length` and `cost` unless paths are asked
    /// for.
    region,
};

struct NearestOptions {
    EntityFilter filter{};
    /// The most entities to give; at least 1.
    std::size_t count = 1;
    /// Leave out entities that cost more than this to reach.
    std::optional<double> max_cost{};
    NearestOrder order = NearestOrder::cost;
    bool with_paths = false;
    /// The search uses `traveller`, `snap`, `heuristic_scale`, `sight` and `budget`. Paths also use `smooth`,
    /// `altitude` and `prefer_clearance`.
    PathOptions path{};
};

struct FoundEntity {
    const Entity* entity = nullptr;
    /// Where to fly to: the entity's position or, when that is blocked, the nearest free point on its side of any
    /// surface.
    Vec3 approach{};
    /// The length and cost of the path to the approach, before any smoothing or preference.
    double length = 0;
    double cost = 0;
    /// The path has no points unless `with_paths` was set.
    Path path{};
};

struct Nearest {
    /// The status is `found` with at least one entity, and `unreachable` with none. After `over_budget` there may be
    /// some entities, but nearer ones may have been missed. Any other status concerns the start.
    PathStatus status = PathStatus::unreachable;
    /// The nearest entity comes first, and ties go to the lowest id.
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

    /// Finds the matching entities that are cheapest to reach. One that the traveller cannot reach is never among them.
    Result<Nearest> nearest(const Snapshot& world, const Vec3& from, const NearestOptions& options = {});
    /// Returns the `FoundEntity::approach` of one entity without a search, or nothing when the entity is gone or cannot
    /// be reached from `from`. Of the options it uses `snap` and `traveller`.
    Result<std::optional<Vec3>> approach(const Snapshot& world, const Vec3& from, EntityId id,
                                         const PathOptions& options = {});

private:
    std::unique_ptr<detail::NearestJob> job_;
};

}  // namespace nav
