#include "agents/needs/item_search.h"

#include <algorithm>

#include "base/failure.h"

namespace nav::detail {

Result<std::optional<EntityId>> ItemSearch::nearest(const Snapshot& world, const Vec3& from, NearestOptions options) {
    // A match in plain sight expands no nodes but still takes time, so every search is charged a minimum.
    constexpr std::uint64_t least_work = 50;
    return guarded([&]() -> std::optional<EntityId> {
        if (work_left_ > 0) {
            const std::uint64_t most =
                options.path.budget == 0 ? work_per_tick_ : std::min(options.path.budget, work_per_tick_);
            options.path.budget = std::min(most, work_left_);
            const Nearest found = unwrap(query_.nearest(world, from, options));
            work_left_ -= std::min(work_left_, std::max(least_work, found.stats.expanded));
            const bool cut_short = found.status == PathStatus::over_budget;
            if (!cut_short || options.path.budget == most) {
                if (!found.entities.empty()) return found.entities.front().entity->id;
                return cut_short ? nearest_by_distance(world, from, options) : 0;
            }
        }
        work_left_ = 0;
        has_deferred_ = true;
        return std::nullopt;
    });
}

/// Answers a search that exceeds a whole tick's budget. Testing whether an entity can be reached needs no search.
EntityId ItemSearch::nearest_by_distance(const Snapshot& world, const Vec3& from, const NearestOptions& options) {
    std::vector<std::pair<double, EntityId>> matches;
    for (const Entity* entity : list_entities(world, options.filter))
        matches.emplace_back(distance(from, entity->at), entity->id);
    std::ranges::sort(matches);
    for (const auto& [straight_distance, id] : matches) {
        if (straight_distance > options.max_cost.value_or(Bounds::infinity)) break;
        if (unwrap(query_.approach(world, from, id, options.path))) return id;
    }
    return 0;
}

}  // namespace nav::detail
