#pragma once

#include <memory>
#include <vector>

#include "agents/steering/agent.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// Tells where a crowd's agents of one profile may move in the latest snapshot, and at what cost. Points and costs are
/// in world units.
class FreeSpace {
public:
    explicit FreeSpace(const Snapshot& world)
        : world_(world), latest_(world), state_(&Access::state(world_)), profile_(world.agent()) {
        at_rest_.begin(*state_, {});
    }

    /// Returns whether free space or links have changed. Throws `Failure` for a snapshot of another world.
    bool update(const Snapshot& world);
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
    /// Where a modifier has changed the medium around the agent to one that it may use, puts it in that one, and
    /// returns true. `before` is the area map before the change.
    bool adopt_changed_medium(Agent& agent, const AreaMap& before);
    /// Gives an agent that is under way the options and the cost model of a query from its position.
    void set_cost_model(Agent& agent);

    /// Whether the line is in free space.
    [[nodiscard]] bool clear(const Vec3& from, const Vec3& to) const;
    /// Returns the cost of a line, ignoring geometry. The cost is `Travel::forbidden` if the line leaves the agent's
    /// medium or enters an excluded area.
    [[nodiscard]] double cost(const Agent& agent, const Vec3& from, const Vec3& to) const {
        return cost(travel_of(agent), agent.medium, from, to);
    }
    [[nodiscard]] double cost(const Travel& travel, std::uint32_t medium, const Vec3& from, const Vec3& to) const;
    [[nodiscard]] bool can_fly(const Agent& agent, const Vec3& from, const Vec3& to) const;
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

    /// As `AreaHistory::worsened_since`, in world units.
    [[nodiscard]] bool worsened_since(std::uint64_t revision, const Vec3& from, const Vec3& to) const {
        return state_->area_history->worsened_since(revision, from / voxel_size(), to / voxel_size());
    }

private:
    struct SharedCostModel {
        Traveller traveller;
        std::shared_ptr<Travel> travel;
    };

    void forget_unused_cost_models();

    Snapshot world_;
    Snapshot latest_;
    const WorldState* state_;
    AgentProfile profile_;
    Travel at_rest_;
    std::vector<SharedCostModel> cost_models_;
    Snapper snapper_;
    std::vector<std::uint8_t> mask_;
};

}  // namespace nav::detail
