#pragma once

#include <cstdint>
#include <optional>

#include "nav/travel.h"

namespace nav {

/// The finder. A later release may add values at the end; query/path/path_job.h in the source says how.
enum class Algorithm : std::uint8_t {
    portal,  ///< Searches merged boxes. It is by far the fastest, and its paths are as short as any.
    astar,   ///< This and the next two search the octree itself.
    theta,
    lazy_theta,
};

enum class TraversalCost : std::uint8_t {
    distance,
    fixed,  ///< Every step costs the same, which favours large nodes.
};

enum class Heuristic : std::uint8_t { euclidean, manhattan };

enum class Sight : std::uint8_t {
    octree,
    /// A bare ray against the collision triangles. It keeps no clearance: the one exception to that promise.
    ray,
    /// A sphere of radius + clearance against the collision triangles. Its segments are clear, but may pass through
    /// blocked voxels.
    sphere,
};

/// Whether the portal finder plans over regions first.
enum class Hierarchy : std::uint8_t {
    automatic,  ///< It does once a search over boxes alone turns out to be long.
    always,
    never,
};

/// Heights above the ground, in world units. `min` is 0 or more, and `max` is no less.
struct AltitudeBand {
    double min = 0;
    double max = 0;

    friend bool operator==(const AltitudeBand&, const AltitudeBand&) = default;
};

/// Only `snap`, `altitude` and `prefer_clearance` depend on the level's unit.
struct PathOptions {
    /// How far a blocked end may move to reach free space, in world units; 0 forbids it. Unset means
    /// 2 (radius + clearance + voxel size), or a walker's height if that is more. Without collision triangles it means
    /// 0.
    std::optional<double> snap{};

    Algorithm algorithm = Algorithm::portal;
    /// Multiplies the heuristic, from 0 to 100. A higher scale is faster and gives longer paths. Unset means 1, or 1.1
    /// for the portal finder among boxes. It searches a walker's floor plans with 1.
    std::optional<double> heuristic_scale{};
    Hierarchy hierarchy = Hierarchy::automatic;

    // The next three apply to the octree finders only.
    TraversalCost cost = TraversalCost::distance;
    Heuristic heuristic = Heuristic::euclidean;
    /// Makes large nodes cheaper, so that the search runs ahead through open space.
    bool size_compensation = false;

    /// `ray` and `sphere` need the collision triangles.
    Sight sight = Sight::octree;
    /// Try the straight line before any search.
    bool straight_line = true;
    /// Remove the waypoints whose neighbours see each other. The portal finder always does.
    bool shortcut = false;
    /// Subdivisions of each segment along a centripetal Catmull-Rom curve, up to 64; 0 means no smoothing.
    std::uint32_t smooth = 0;

    /// The most nodes to expand; 0 means no limit.
    std::uint64_t budget = 0;
    /// In place of `over_budget` or `unreachable`, give a `partial` path that ends as near to the goal as it got.
    bool partial = false;

    Traveller traveller{};

    // The next two are preferences. They reshape the route that the search found, and never change its status.
    /// Fly at these heights above the geometry below, wherever the route can get to them.
    std::optional<AltitudeBand> altitude{};
    /// Keep the agent's centre this far from geometry where there is room, and to the middle where there is not. It is
    /// in world units, and counts up to 64 voxels. Where the two preferences disagree, this one wins.
    double prefer_clearance = 0;

    friend bool operator==(const PathOptions&, const PathOptions&) = default;
};

}  // namespace nav
