#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "nav/geometry.h"
#include "nav/result.h"
#include "nav/world.h"

namespace nav {

enum class PathStatus : std::uint8_t {
    found,
    partial,        ///< The path stops short of the goal.
    unreachable,    ///< No free space joins the ends.
    start_blocked,  ///< The start is too near geometry, and no free point was found within the snap distance.
    goal_blocked,
    outside,      ///< No volume holds one of the ends.
    not_loaded,   ///< One of the ends is in a sublevel that is not loaded.
    over_budget,  ///< The search ran out of work before it reached the goal.
};

/// The enumerator's own name, as the tools print it.
std::string_view to_string(PathStatus status);

struct PathOptions {
    /// How far a blocked end may move to reach free space, in world units; 0 forbids it. Unset means
    /// 2 (radius + clearance + voxel size) where collision triangles are at hand, and 0 where they are not.
    std::optional<double> snap;
};

struct PathStats {
    /// Nodes whose neighbours were examined. 0 when the answer needed no search.
    std::uint64_t expanded = 0;
    /// Nodes reached, expanded or not.
    std::uint64_t visited = 0;
    std::uint64_t sight_tests = 0;
};

struct Path {
    PathStatus status = PathStatus::unreachable;
    /// Both ends and the bends between them: at least two points, or none when there is no path.
    std::vector<Vec3> points;
    double length = 0;
    /// How far snapping moved each end.
    double start_moved = 0;
    double goal_moved = 0;
    /// An end was moved without collision triangles, so it may have passed through a thin surface.
    bool snap_unchecked = false;
    PathStats stats;
};

/// Scratch memory for queries. Use one for each thread and keep it: once warm it allocates nothing but results. It
/// serves any snapshot, and no answer depends on what it was asked before.
class Query {
public:
    Query();
    Query(Query&& other) noexcept;
    Query& operator=(Query&& other) noexcept;
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query();

    /// Finds a short path whose every point is at least radius + clearance from every triangle. "No path" is a
    /// status; an error means a point that is not finite, an invalid option, or a damaged collision file.
    Result<Path> find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options = {});

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace nav
