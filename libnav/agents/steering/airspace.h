#pragma once

#include <memory>
#include <vector>

#include "agents/steering/agent.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// Where a crowd's agents may fly now. Points and costs are in world units.
class Airspace {
public:
    explicit Airspace(Snapshot world) : world_(std::move(world)), state_(&Access::state(world_)) {}

    /// Returns whether free space or links have changed. Throws `Failure` for a snapshot of another world.
    bool update(const Snapshot& world);
    /// Its entities may be out of date.
    [[nodiscard]] const Snapshot& snapshot() const { return world_; }
    [[nodiscard]] const WorldState& state() const { return *state_; }
    [[nodiscard]] double voxel_size() const { return state_->agent.voxel_size; }

    /// `no_medium` when the world has none of that name.
    [[nodiscard]] std::uint32_t medium_named(std::string_view name) const;
    [[nodiscard]] std::uint32_t medium_at(const Vec3& point) const;
    void set_medium(Agent& agent, std::uint32_t medium) const;
    /// Gives an agent that is under way the options and the `travel` of a query from where it is.
    void set_terms(Agent& agent);

    /// Whether the line is in free space.
    [[nodiscard]] bool clear(const Vec3& from, const Vec3& to) const;
    /// The same for a line that was planned, and may graze a blocked voxel.
    [[nodiscard]] bool still_clear(const Vec3& from, const Vec3& to) const;
    /// `Travel::forbidden` where it leaves the medium or enters an excluded area. It knows nothing of geometry.
    [[nodiscard]] double price(const Agent& agent, const Vec3& from, const Vec3& to) const {
        return price(*agent.travel, agent.medium, from, to);
    }
    [[nodiscard]] double price(const Travel& travel, std::uint32_t medium, const Vec3& from, const Vec3& to) const;
    [[nodiscard]] bool can_fly(const Agent& agent, const Vec3& from, const Vec3& to) const;
    /// The furthest point towards `to`, in the medium of `from`, that can be flown to with a little room to spare.
    [[nodiscard]] Vec3 reach(const Agent& agent, const Vec3& from, const Vec3& to) const;
    void find_room(Agent& agent) const;

    /// The point, if it is free and in an allowed area.
    [[nodiscard]] std::optional<Vec3> as_free(const Vec3& point, AreaMask allowed) const;
    /// As `Snapper::snap`.
    std::optional<Vec3> snap(const Vec3& point, std::optional<double> distance, AreaMask allowed);
    /// A distance to snap by that is enough to leave the obstacles around the point.
    [[nodiscard]] double way_out(const Vec3& point) const;
    /// `outside`, `not_loaded`, or else `blocked`.
    [[nodiscard]] PathStatus why_not_free(const Vec3& point, PathStatus blocked) const;
    /// The areas that it may be in now. Valid until the next call.
    AreaMask areas_for(const Agent& agent);

private:
    struct Terms {
        Traveller traveller;
        std::shared_ptr<Travel> travel;
    };

    void forget_unused_terms();

    Snapshot world_;
    const WorldState* state_;
    std::vector<Terms> terms_;
    Snapper snapper_;
    std::vector<std::uint8_t> mask_;
};

}  // namespace nav::detail
