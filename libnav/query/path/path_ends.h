#pragma once

#include "nav/query.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// Where a path begins and ends: located, snapped, and known to be connected. It keeps its memory between uses.
class PathEnds {
public:
    /// Notes in `outcome` how the ends moved. Returns false, with the status set, when there is nothing to search for.
    bool settle(const Travel& travel, const Vec3& from, const Vec3& to, const PathOptions& options,
                PathOutcome& outcome);

    [[nodiscard]] const Place& start() const { return start_; }
    [[nodiscard]] const Place& goal() const { return goal_; }
    /// The goal that was asked for cannot be reached, and `goal` is the nearest point that can.
    [[nodiscard]] bool goal_stands_in() const { return goal_stands_in_; }
    /// The points that were asked for, after snapping, in world units.
    [[nodiscard]] const Vec3& from() const { return from_; }
    [[nodiscard]] const Vec3& to() const { return to_; }

private:
    bool place(const Travel& travel, const PathOptions& options, PathOutcome& outcome);
    bool connect(const Travel& travel, bool partial, PathOutcome& outcome);

    Vec3 from_;
    Vec3 to_;
    Place start_;
    Place goal_;
    bool goal_stands_in_ = false;
    Snapper snapper_;
    Reach reach_;
};

}  // namespace nav::detail
