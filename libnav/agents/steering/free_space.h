#pragma once

#include <memory>
#include <vector>

#include "agents/steering/agent.h"
#include "query/graph/travel.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {

class Archive;
class SavedSnapshots;

/// Tells where a crowd's agents of one profile may move in the latest snapshot, and at what cost. Points and costs are
/// in world units.
class FreeSpace {
public:
    explicit FreeSpace(const Snapshot& world);

    /// Returns whether free space or links have changed. Throws `Failure` for a snapshot of another world.
    bool update(const Snapshot& world);
    /// Counts the changes that this object has seen. Unlike the world's revision, it is the same after a restore.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    void transfer(Archive& archive, SavedSnapshots& snapshots);
    /// The snapshot's entities may be out of date, because a change of entities alone does not replace it.
    [[nodiscard]] const Snapshot& snapshot() const { return world_; }
    [[nodiscard]] const Snapshot& latest() const { return latest_; }
    [[nodiscard]] const AgentProfile& profile() const { return profile_; }
    /// An agent that has no journey may be in any area.
    [[nodiscard]] const Travel& travel_of(const Agent& agent) const { return agent.travel ? *agent.travel : at_rest_; }
    [[nodiscard]] const WorldState& state() const { return *state_; }
    [[nodiscard]] double voxel_size() const { return state_->agent.voxel_size; }

    /// Returns `no_medium` when the world has no medium of that name.
    [[nodiscard]] std::uint32_t medium_named(std::string_view name) const;
    [[nodiscard]] std::uint32_t medium_at(const Vec3& point) const;
    void set_medium(Agent& agent, std::uint32_t medium) const;
    /// If the world has no medium of that name, the agent gets the one at its position.
    void set_medium_named(Agent& agent, std::string_view name) const;
    /// Where a modifier has changed the medium around the agent to one that it may use, puts it in that one, and
    /// returns true. `before` is the area map before the change.
    bool adopt_changed_medium(Agent& agent, const AreaMap& before);
    /// Gives an agent that is under way the options and the cost model of a query from its position.
    void set_cost_model(Agent& agent);
    /// Gives an agent the cost model of the options that it has.
    void share_cost_model(Agent& agent);

    /// Returns up for an agent that is on its feet, and zero for any other.
    [[nodiscard]] Vec3 upright(const Agent& agent) const {
        Vec3 up;
        if (is_afoot(*state_, agent.medium)) up[up_axis_of(profile_)] = 1;
        return up;
    }
    /// For an agent on its feet, replaces the climb of a velocity with that of the ground ahead.
    [[nodiscard]] Vec3 along_ground(const Agent& agent, const Vec3& velocity) const;
    /// Puts a point on a walker's ground, if that is within a step and in an allowed area.
    [[nodiscard]] Vec3 on_ground(const Vec3& point, AreaMask allowed = {}) const;

    /// Whether the line is in free space.
    [[nodiscard]] bool clear(const Vec3& from, const Vec3& to) const;
    /// Returns the cost of a line, ignoring geometry. The cost is `Travel::forbidden` if the line leaves the agent's
    /// medium or enters an excluded area.
    [[nodiscard]] double cost(const Agent& agent, const Vec3& from, const Vec3& to) const {
        return cost(travel_of(agent), agent.medium, from, to);
    }
    [[nodiscard]] double cost(const Travel& travel, std::uint32_t medium, const Vec3& from, const Vec3& to) const;
    [[nodiscard]] bool can_fly(const Agent& agent, const Vec3& from, const Vec3& to) const;
    /// Whether the agent can get to a point without a turn. On foot it follows the ground, and heights do not count.
    [[nodiscard]] bool can_head_for(const Agent& agent, const Vec3& to) const;
    /// Returns the farthest point towards `to`, in the medium of `from`, that the agent can reach with a small margin.
    [[nodiscard]] Vec3 reach(const Agent& agent, const Vec3& from, const Vec3& to) const;
    void find_free_box(Agent& agent) const;

    /// Returns the point if it is free and in an allowed area.
    [[nodiscard]] std::optional<Vec3> as_free(const Vec3& point, AreaMask allowed) const;
    /// Moves a point into free space, as `Snapper::snap` does.
    std::optional<Vec3> snap(const Vec3& point, std::optional<double> distance, AreaMask allowed);
    /// Returns a snap distance that is enough to leave the obstacles around the point.
    [[nodiscard]] double escape_distance(const Vec3& point) const;
    /// Returns `outside` or `not_loaded` where one applies, and otherwise `blocked`.
    [[nodiscard]] PathStatus why_not_free(const Vec3& point, PathStatus blocked) const;
    /// Returns the areas that the agent may be in now. The mask is valid until the next call.
    AreaMask areas_for(const Agent& agent);

    /// As `AreaHistory::worsened_since`, in world units and for a value of `revision()`.
    [[nodiscard]] bool worsened_since(std::uint64_t revision, const Vec3& from, const Vec3& to) const {
        return history_.worsened_since(revision, from / voxel_size(), to / voxel_size());
    }

private:
    struct SharedCostModel {
        Traveller traveller;
        std::shared_ptr<Travel> travel;
    };

    void forget_unused_cost_models();
    void take_snapshot(const Snapshot& world);
    [[nodiscard]] AreaHistory history_up_to(const WorldState& next) const;

    Snapshot world_;
    Snapshot latest_;
    const WorldState* state_;
    AgentProfile profile_;
    std::uint64_t revision_ = 0;
    AreaHistory history_;
    /// The world's own history, and its revision, when `history_` last caught up with it.
    std::shared_ptr<const AreaHistory> followed_history_;
    std::uint64_t followed_to_ = 0;
    Travel at_rest_;
    std::vector<SharedCostModel> cost_models_;
    Snapper snapper_;
    std::vector<std::uint8_t> mask_;
};

}  // namespace nav::detail
