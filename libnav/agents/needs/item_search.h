#pragma once

#include <cstdint>
#include <optional>

#include "nav/entities.h"

namespace nav::detail {

/// The searches for entities of all of a runner's agents, which share one allowance of nodes for each tick.
class ItemSearch {
public:
    explicit ItemSearch(std::uint64_t work_per_tick) : work_per_tick_(work_per_tick) {}

    void begin_tick() {
        work_left_ = work_per_tick_;
        turned_away_ = false;
    }

    /// The nearest match, or 0 when there is none. Nothing when it has to be asked again in a later tick; the first
    /// search of a tick is always answered.
    Result<std::optional<EntityId>> nearest(const Snapshot& world, const Vec3& from, NearestOptions options);

    /// Whether a search of this tick has gone unanswered.
    [[nodiscard]] bool turned_away() const { return turned_away_; }

private:
    EntityId nearest_in_a_line(const Snapshot& world, const Vec3& from, const NearestOptions& options);

    EntityQuery query_;
    std::uint64_t work_per_tick_;
    std::uint64_t work_left_ = 0;
    bool turned_away_ = false;
};

}  // namespace nav::detail
