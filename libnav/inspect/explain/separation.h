#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nav/explain.h"
#include "world/graph/world_state.h"

// What keeps the two ends of a query apart. Each function throws `Failure` on a damaged file.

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

/// Returns `Explanation::barriers` for ends that are not joined.
std::vector<Barrier> find_barriers(const WorldState& world, const Ends& ends);

/// Finds the narrowest gap between the start's side and the goal's, or nothing when they are the same side. A side is
/// all the space that is joined to a place by free space and links, whatever its area. Among equally narrow gaps, the
/// result is one near the two places.
std::optional<Gap> find_gap(const WorldState& world, const Place& start, const Place& goal);

/// Returns `Explanation::joined_by`. It reads chunks from the world's source, those nearest to the ends first.
std::vector<std::string> find_missing_sublevels(const WorldState& world, const Ends& ends);

}  // namespace nav::detail
