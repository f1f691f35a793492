#pragma once

#include <vector>

#include "nav/world.h"
#include "navquery/simulate/record.h"

namespace nav::tools::simulate {

/// Follows every agent's motion, and records the least clearance and who left free space. Clearance is measured
/// against the collision triangles and the obstacles, and so owes nothing to the voxels that steer the agents.
class ClearanceMeter {
public:
    /// `record` must outlive it.
    ClearanceMeter(const Snapshot& world, std::size_t agents, RunRecord& record);

    /// The world and the time of the motions that follow.
    void begin_tick(const Snapshot& world, double time);
    /// Puts an agent somewhere, at its start or by a transition.
    void jump(std::size_t agent, const Vec3& to);
    /// Moves it in a straight line from where it was. An agent that the world has closed in on, by an obstacle or by
    /// unloading, is not to blame; but its next move must end in free space, and pass through no triangle.
    void fly(std::size_t agent, const Vec3& to);

private:
    struct Flier {
        Vec3 at;
        /// Of the world in which `at` was last examined.
        std::uint64_t revision = 0;
        bool engulfed = false;
        bool escaped = false;
    };

    void measure(std::size_t agent, const Vec3& from, const Vec3& to);
    void note_escape(const Encounter& encounter);

    Snapshot world_;
    double time_ = 0;
    std::vector<Flier> fliers_;
    RunRecord* record_;
};

}  // namespace nav::tools::simulate
