#pragma once

#include <functional>
#include <optional>
#include <span>

#include "bench-peers/peers/inputs.h"

// The other libraries, each in a file of its own. Those that give seconds leave out conversion and clean-up.

namespace nav::peers {

/// Gives the length of a path between two points of the grid, or nothing when it ran out of time.
using Planner = std::function<std::optional<double>(const Point& from, const Point& to)>;

constexpr double ompl_limit_seconds = 2;

/// Runs RRTConnect with steps of `range` voxels, then `simplifySolution`. The grid must outlive it.
Planner ompl_planner(const DenseGrid& grid, double range);

/// Times `rcCreateHeightfield` and `rcRasterizeTriangles`.
double recast_seconds(const IndexedMesh& mesh, double voxel_size);

/// A navigation mesh of Recast's, in one piece and with its detail mesh, that Detour searches.
struct NavigationMesh {
    double build_seconds = 0;
    std::size_t bytes = 0;
    /// Finds both ends' polygons, the corridor and its corners. The length is that of the line through the corners.
    Planner find;
    /// The same search, with a point on the detail mesh wherever the path passes from one polygon to the next.
    Planner find_draped;
};
NavigationMesh build_navigation_mesh(const IndexedMesh& mesh, const WalkerCase& walker);

struct CrowdTick {
    std::function<void()> run;
    std::function<Point(std::size_t agent)> position_of;
};
/// Sets up a DetourCrowd with avoidance alone. It ignores heights.
CrowdTick detour_crowd(const CrowdCase& given);

/// The smallest file of a pruned MaskGrid, over the compressions that the library has.
std::size_t openvdb_mask_bytes(std::span<const GridIndex> blocked);

/// A pruned tree of the blocked voxels alone.
struct OctoMap {
    std::size_t resident_bytes = 0;
    std::size_t file_bytes = 0;
    /// Returns whether `castRay` meets a blocked voxel between the two.
    std::function<bool(const Point& from, const Point& to)> hits;
};
OctoMap build_octomap(std::span<const GridIndex> blocked);

}  // namespace nav::peers
