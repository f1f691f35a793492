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

/// Returns `Explanation::gaps` for ends that are not joined, and that have these places. There are none when only areas
/// and mediums keep the ends apart.
std::vector<Gap> find_gaps(const Snapshot& world, const Ends& ends, const Place& start, const Place& goal);

/// Returns the limit of a walker that parts two free voxels, if one does so near them.
std::optional<Blockage> find_limit_between(const WorldState& world, const Voxel& from, const Voxel& to);

/// Returns `Explanation::gaps` for a goal that the bake dropped as unseeded. Nothing is known of the space around that
/// goal, so only straight ways out from it are tried, besides the survey of a walker's ground.
std::vector<Gap> find_gaps_to_dropped(const Snapshot& world, const Ends& ends, const Place& start);

/// Returns `Explanation::joined_by`. It reads chunks from the world's source, those nearest to the ends first.
std::vector<std::string> find_missing_sublevels(const WorldState& world, const Ends& ends);

}  // namespace nav::detail
