#pragma once

#include "nav/query.h"
#include "world/graph/ground/ground.h"
#include "world/graph/world_state.h"

namespace nav::detail {

class Travel;

/// Tests and counts lines of sight. It keeps its scratch memory between queries.
class SightTest {
public:
    /// Throws `Failure` when `sight` needs collision triangles that a loaded chunk lacks.
    void begin(const WorldState& world, Sight sight, PathStats& stats);
    /// Makes later lines keep to `medium` and to the traveller's open areas, and prices them by those areas.
    void keep_to(const Travel& travel, std::uint32_t medium);
    /// Lets later lines cross any area, until the next `keep_to`.
    void overlook_areas() { travel_ = nullptr; }
    /// Whether a line's cost can differ from its length.
    [[nodiscard]] bool weighs() const { return travel_ != nullptr; }
    /// Returns the cost of flying straight, ignoring geometry.
    [[nodiscard]] double flight_cost(const Vec3& a, const Vec3& b) const;
    /// Whether the straight line costs no more than the route through `bend`.
    [[nodiscard]] bool no_costlier(const Vec3& a, const Vec3& bend, const Vec3& b) const {
        return !weighs() || flight_cost(a, b) <= (flight_cost(a, bend) + flight_cost(bend, b)) * (1 + 1e-9);
    }

    /// Whether an agent can fly straight from `a` to `b`, in lattice units, or walk there along a line that is straight
    /// in plan. No kind of sight leaves the volumes.
    bool operator()(const Vec3& a, const Vec3& b);
    /// Returns a point that was worked out from `from` as if lines were straight. For a walker, that is moved up or
    /// down into the ground's band, if the walk there succeeds. A point on a segment that passed the test always does.
    [[nodiscard]] Vec3 reached(const Vec3& from, const Vec3& point) const {
        return ground_ ? ground_->over(from, point) : point;
    }

    /// Tests a part of a segment that has passed. Only a walker's can fail, where rounding takes it into another
    /// column.
    [[nodiscard]] bool goes_on(const Vec3& a, const Vec3& b) const { return !ground_ || ground_->joins(a, b); }

    /// Tests by ray or sphere alone, without the octree. The sphere may come `slack` voxels too near to a triangle.
    bool cast_at_triangles(const Vec3& from, const Vec3& to, double slack = 0);

private:
    const WorldState* world_ = nullptr;
    const Travel* travel_ = nullptr;
    std::uint32_t medium_ = 0;
    /// This is set while lines are walked.
    std::optional<Ground> ground_;
    Sight sight_ = Sight::octree;
    PathStats* stats_ = nullptr;
    std::vector<Stretch> covered_;
};

/// Removes each point whose neighbours see each other by a line that costs no more, working from the start. With
/// `may_go`, it tries only the points for which that holds.
void cut_short(std::vector<Vec3>& points, SightTest& sees, bool (*may_go)(const Vec3&) = nullptr);

}  // namespace nav::detail
