#pragma once

#include <set>
#include <string>

#include "base/failure.h"
#include "world/edit/world_change.h"

namespace nav::detail {

/// The last ids that a world gave out. They advance even in a change that fails.
struct IdCounters {
    ObstacleId obstacle = 0;
    EntityId entity = 0;
};

/// A change to a world while it is being put together. Its members throw `Failure`.
class Draft {
public:
    /// `before` and `ids` must outlive it.
    Draft(const WorldState& before, IdCounters& ids, std::set<std::string> chunkless)
        : before_(before), ids_(ids), chunkless_(std::move(chunkless)) {}

    [[nodiscard]] const WorldState& before() const { return before_; }
    WorldChange& change() { return change_; }
    IdCounters& ids() { return ids_; }
    /// The loaded sublevels that have no volume, and so no chunk.
    std::set<std::string>& chunkless() { return chunkless_; }

    /// A sublevel with a chunk counts as loaded if it was loaded before this change.
    [[nodiscard]] bool is_loaded(const std::string& sublevel) const {
        return before_.loaded(sublevel) != nullptr || chunkless_.contains(sublevel);
    }

    [[nodiscard]] bool has_obstacle(ObstacleKey key) const;
    /// Adds the obstacle, or replaces the one that has that key.
    void put_obstacle(ObstacleKey key, const Obstacle& obstacle);
    /// Removes the obstacle with that key, if there is one.
    void take_obstacle(ObstacleKey key);
    /// Returns the draft's own copy of the entity table, which is made on first use.
    EntityTable& entities();

    /// Runs one call of an `Edit`, unless an earlier one failed. A failure is kept for `check`.
    template <class Call>
    auto attempt(const Call& call) -> decltype(call()) {
        try {
            if (!failure_) return call();
        } catch (const Failure& failure) {
            failure_ = failure.error();
        }
        return decltype(call())();
    }
    void check() const {
        if (failure_) throw Failure(*failure_);
    }

private:
    [[nodiscard]] const Obstacles& obstacles() const { return obstacles_ ? *obstacles_ : *before_.obstacles; }
    Obstacles& own_obstacles();

    const WorldState& before_;
    IdCounters& ids_;
    std::set<std::string> chunkless_;
    WorldChange change_;
    std::shared_ptr<Obstacles> obstacles_;
    std::shared_ptr<EntityTable> entities_;
    std::optional<Error> failure_;
};

}  // namespace nav::detail
