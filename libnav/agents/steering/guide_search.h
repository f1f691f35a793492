#pragma once

#include <memory>

#include "agents/steering/free_space.h"
#include "agents/steering/shared_fields.h"
#include "agents/steering/work_budget.h"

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
    /// Works until the search is done, or the budget has no room for its next piece.
    void advance(WorkBudget& budget);

    [[nodiscard]] bool done() const { return done_; }

    // These describe a search that is done.
    [[nodiscard]] PathStatus status() const { return status_; }
    /// Returns the `FreeSpace::revision` that it searched in.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] std::size_t leg_count() const { return legs_.size(); }
    [[nodiscard]] const Vec3& goal() const { return goal_; }
    /// Returns the last waypoint, or nothing when there is no path.
    [[nodiscard]] std::optional<Vec3> finish() const;
    /// Returns the waypoints, which begin where the agent was when the search began.
    Waypoints take_waypoints(const Agent& agent);

    /// Releases the snapshot of a search that is no longer wanted.
    void abandon();
    /// Releases the flow fields, and so the sublevels that they keep in memory.
    void forget_fields() { fields_.forget_all(uses_field_ && !done_); }
    void note_change(const FreeSpace& space) { fields_.note_change(space); }

    /// A search under way is saved as its question and the work done so far, which restoring repeats.
    void transfer(Archive& archive, SavedSnapshots& snapshots);

private:
    void advance_path(WorkBudget& budget);
    void advance_field(WorkBudget& budget);
    void take_sample(const FlowSample& sample);
    void drape_legs(const Agent& agent);
    void conclude(PathStatus status);

    SharedFields fields_;
    bool uses_field_ = false;

    // These describe a path search.
    std::unique_ptr<PathJob> job_;
    std::optional<Snapshot> world_;
    Vec3 start_;
    PathOptions options_;
    std::uint64_t expanded_ = 0;
    std::uint32_t routes_made_ = 0;

    bool done_ = true;
    PathStatus status_ = PathStatus::found;
    std::uint64_t revision_ = 0;
    Vec3 goal_;
    std::vector<WaypointLeg> legs_;
    std::vector<Transition> transitions_;
};

}  // namespace nav::detail
