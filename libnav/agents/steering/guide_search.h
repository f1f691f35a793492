#pragma once

#include <map>
#include <memory>

#include "agents/steering/free_space.h"
#include "nav/flow_field.h"

namespace nav::detail {

/// Finds the waypoints of one agent at a time, by a path search or from a shared flow field, over as many ticks as the
/// budget demands. A search keeps the snapshot, start and goal that it began with, so that it always finishes.
class GuideSearch {
public:
    GuideSearch();
    GuideSearch(const GuideSearch&) = delete;
    GuideSearch& operator=(const GuideSearch&) = delete;
    ~GuideSearch();

    /// This and `advance` may throw `Failure`.
    void begin(const Agent& agent);
    /// Does about `allowed` units of work, at least 1, and returns how many it did.
    std::uint64_t advance(std::uint64_t allowed);
    [[nodiscard]] bool done() const { return done_; }

    // These describe a search that is done.
    [[nodiscard]] PathStatus status() const { return status_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] const Vec3& goal() const { return goal_; }
    /// Returns the last waypoint, or nothing when there is no path.
    [[nodiscard]] std::optional<Vec3> finish() const;
    /// Returns the waypoints, which begin where the agent was when the search began.
    Waypoints take_waypoints(const Agent& agent);

    /// Releases the snapshot of a search that is no longer wanted.
    void abandon();
    /// Releases the flow fields, and so the sublevels that they keep in memory.
    void forget_fields();

private:
    void choose_field(const Snapshot& latest, const Agent& agent);
    std::uint64_t advance_path(std::uint64_t allowed);
    std::uint64_t advance_field(FlowField& field, std::uint64_t allowed);
    void take_sample(const FlowSample& sample);
    void conclude(PathStatus status);

    std::unique_ptr<PathJob> job_;
    /// The flow fields of one profile.
    struct SharedFields {
        FlowCache cache;
        /// The snapshot whose flow fields all queued agents share.
        std::optional<Snapshot> world;
        /// The last few goals of fields that lead to moving targets, the latest first.
        std::vector<Vec3> goals;
    };
    std::map<const FreeSpace*, SharedFields> fields_;
    std::optional<Snapshot> world_;
    std::optional<FlowField> field_;

    bool done_ = true;
    PathStatus status_ = PathStatus::found;
    std::uint64_t revision_ = 0;
    Vec3 goal_;
    std::vector<WaypointLeg> legs_;
    std::vector<Transition> transitions_;
};

}  // namespace nav::detail
