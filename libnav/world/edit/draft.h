#pragma once

#include <set>
#include <string>

#include "base/failure.h"
#include "format/save.h"
#include "world/edit/world_change.h"

namespace nav::detail {

/// A change to a world while it is being put together. Its members throw `Failure`.
class Draft {
public:
    /// `before` and `ids` must outlive it. The ids advance even in a change that fails.
    Draft(const WorldState& before, LastIds& ids) : views_{{&before}}, ids_(ids) {}
    Draft(const AgentStates& before, LastIds& ids, std::set<std::string> chunkless);

    /// Agents are numbered in the order of the world. All but the chunks and the placed obstacles is the same for all.
    [[nodiscard]] std::size_t agent_count() const { return views_.size(); }
    [[nodiscard]] const WorldState& before(std::size_t agent = 0) const { return *views_[agent].before; }
    void load(std::shared_ptr<const LoadedChunk> chunk, std::size_t agent = 0) {
        views_[agent].load.push_back(std::move(chunk));
    }
    void unload(const std::string& sublevel) { unload_.push_back(sublevel); }
    LastIds& ids() { return ids_; }
    /// The loaded sublevels that have no volume, and so no chunk.
    std::set<std::string>& chunkless() { return chunkless_; }

    /// A sublevel with a chunk counts as loaded if it was loaded before this change.
    [[nodiscard]] bool is_loaded(const std::string& sublevel) const {
        return before().loaded(sublevel) != nullptr || chunkless_.contains(sublevel);
    }

    [[nodiscard]] bool has_obstacle(ObstacleKey key) const;
    /// Adds the obstacle, or replaces the one that has that key.
    void put_obstacle(ObstacleKey key, const Obstacle& obstacle);
    /// Removes the obstacle with that key, if there is one.
    void take_obstacle(ObstacleKey key);

    [[nodiscard]] const EntityTable& entities_so_far() const {
        if (entities_) return *entities_;
        return *before().entities;
    }
    // These return the draft's own copies, which are made on first use.
    EntityTable& entities();
    LiveAnnotations& annotations();
    AbsentPieces& absent_pieces();
    void set_baked_ids(BakedIds ids) { baked_ids_ = std::make_shared<BakedIds>(std::move(ids)); }

    /// Runs one call of an `Edit`, unless an earlier one failed. A failure is kept for `finish`.
    template <class Call>
    auto attempt(const Call& call) -> decltype(call()) {
        try {
            if (!failure_) return call();
        } catch (const Failure& failure) {
            failure_ = failure.error();
        }
        return decltype(call())();
    }

    /// Returns each agent's state after the change, or throws the failure that was kept.
    [[nodiscard]] AgentStates finish() const;

private:
    /// The part of the change that differs between agents.
    struct View {
        const WorldState* before = nullptr;
        std::vector<std::shared_ptr<const LoadedChunk>> load;
        std::shared_ptr<Obstacles> changed_obstacles;
        std::vector<VoxelBox> obstructed;

        [[nodiscard]] const Obstacles& obstacles() const {
            return changed_obstacles ? *changed_obstacles : *before->obstacles;
        }
        void put(const PlacedObstacle& placed);
    };

    std::vector<View> views_;
    LastIds& ids_;
    std::set<std::string> chunkless_;
    std::vector<std::string> unload_;
    std::shared_ptr<const BakedIds> baked_ids_;
    std::shared_ptr<EntityTable> entities_;
    std::shared_ptr<LiveAnnotations> annotations_;
    std::shared_ptr<AbsentPieces> absent_pieces_;
    std::optional<Error> failure_;
};

}  // namespace nav::detail
