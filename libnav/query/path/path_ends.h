#pragma once

#include "query/graph/endpoint.h"

namespace nav::detail {

/// Locates and snaps the two ends of a path, and checks that they are connected. It keeps its memory between uses.
class PathEnds {
public:
    /// Notes in `outcome` how the ends moved. Returns false, with the status set, when there is nothing to search for.
    bool settle(const Travel& travel, const Vec3& from, const Vec3& to, const PathOptions& options,
                PathOutcome& outcome);

    [[nodiscard]] const Endpoint& start() const { return start_; }
    [[nodiscard]] const Endpoint& goal() const { return goal_; }
    /// Whether the goal cannot be reached, so that its `place` is the nearest one that can.
    [[nodiscard]] bool goal_stands_in() const { return goal_stands_in_; }

private:
    bool connect(const Travel& travel, bool partial, PathOutcome& outcome);

    Endpoint start_;
    Endpoint goal_;
    bool goal_stands_in_ = false;
    Snapper snapper_;
    Reach reach_;
};

}  // namespace nav::detail
