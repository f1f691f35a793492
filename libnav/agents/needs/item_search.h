#pragma once

#include <cstdint>
#include <optional>

#include "nav/entities.h"

namespace nav::detail {

/// Runs the entity searches of all of a runner's agents within one node budget for each tick.
class ItemSearch {
public:
    explicit ItemSearch(std::uint64_t work_per_tick) : work_per_tick_(work_per_tick) {}

    void begin_tick() {
        work_left_ = work_per_tick_;
        has_deferred_ = false;
    }

    /// Returns the nearest match, or 0 if there is none. Returns nothing if the budget defers the search to a later
    /// tick. The first search of a tick is never deferred.
    Result<std::optional<EntityId>> nearest(const Snapshot& world, const Vec3& from, NearestOptions options);

    /// Whether a search of this tick was deferred.
    [[nodiscard]] bool has_deferred() const { return has_deferred_; }

private:
    EntityId nearest_by_distance(const Snapshot& world, const Vec3& from, const NearestOptions& options);

    EntityQuery query_;
    std::uint64_t work_per_tick_;
    std::uint64_t work_left_ = 0;
    bool has_deferred_ = false;
};

}  // namespace nav::detail
