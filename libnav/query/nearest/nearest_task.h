#pragma once

#include "query/graph/sight.h"
#include "query/nearest/candidates.h"

namespace nav::detail {

/// What a search for entities is to do. It outlives the search, as does all that it points to.
struct NearestTask {
    const NearestOptions* options = nullptr;
    /// With any forced filter put over them.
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
