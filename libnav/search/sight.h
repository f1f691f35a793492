#pragma once

#include "nav/query.h"
#include "world/world_state.h"

namespace nav::detail {

/// Tests and counts lines of sight. It keeps its scratch memory between queries.
class SightTest {
public:
    /// Throws `Failure` when `sight` needs collision triangles that a loaded chunk lacks.
    void begin(const WorldState& world, Sight sight, PathStats& stats);

    /// Whether an agent can fly straight from `a` to `b`, in lattice units. No kind of sight leaves the volumes.
    bool operator()(const Vec3& a, const Vec3& b);

private:
    bool cast_at_triangles(const Vec3& from, const Vec3& to);

    const WorldState* world_ = nullptr;
    Sight sight_ = Sight::octree;
    PathStats* stats_ = nullptr;
    std::vector<Stretch> covered_;
};

/// Removes each point whose neighbours see each other, from the start onwards.
void cut_short(std::vector<Vec3>& points, SightTest& sees);

}  // namespace nav::detail
