#pragma once

#include "query/graph/sight.h"
#include "query/nearest/candidates.h"

namespace nav::detail {

/// The inputs of a search for entities. The task, and all that it points to, must outlive the search.
struct NearestTask {
    const NearestOptions* options = nullptr;
    /// The path options, after any forced filter.
    const PathOptions* path = nullptr;
    const Travel* travel = nullptr;
    Place start;
    Candidates* candidates = nullptr;
    SightTest* sees = nullptr;
    PathStats* stats = nullptr;

    [[nodiscard]] const WorldState& world() const { return travel->world(); }
    [[nodiscard]] bool out_of_budget() const { return path->budget != 0 && stats->expanded >= path->budget; }
};

}  // namespace nav::detail
