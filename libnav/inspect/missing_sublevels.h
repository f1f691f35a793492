#pragma once

#include <optional>
#include <string>
#include <vector>

#include "world/graph/world_state.h"

namespace nav::detail {

/// The two ends of a path query, in world units, and the options that decide whether they are joined.
struct Ends {
    Vec3 from;
    Vec3 to;
    std::optional<double> snap;
    Traveller traveller;
};

/// Returns whether a path query with no budget would find a path.
bool joins(const Snapshot& world, const Ends& ends);

/// Returns `Explanation::joined_by`. It reads chunks from the world's source, those nearest to the ends first. Throws
/// `Failure` on a damaged file.
std::vector<std::string> find_missing_sublevels(const WorldState& world, const Ends& ends);

}  // namespace nav::detail
