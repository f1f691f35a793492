#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "nav/geometry.h"
#include "nav/path_options.h"
#include "nav/result.h"
#include "nav/world.h"

namespace nav {

namespace detail {
class PathJob;
}

enum class PathStatus : std::uint8_t {
    found,
    partial,        ///< The path stops short of the goal.
    unreachable,    ///< No free space or transition that the traveller may use joins the ends.
    start_blocked,  ///< The start is blocked or forbidden, and no free point is within the snap distance.
    goal_blocked,
    outside,      ///< No volume holds one of the ends.
    not_loaded,   ///< One of the ends is in a sublevel that is not loaded.
    over_budget,  ///< The search ran out of work before it reached the goal.
    cancelled,    ///< A `PathService` request was cancelled.
    unflyable,    ///< A path joins the ends, but no flight within the body's limits was found.
};

/// Returns the enumerator's own name, as the tools print it.
std::string_view to_string(PathStatus status);

struct PathStats {
    /// Nodes taken from the open list, including entries that a better one had superseded.
    std::uint64_t iterations = 0;
    /// Nodes whose neighbours were examined. 0 when the answer needed no search.
    std::uint64_t expanded = 0;
    /// Nodes reached, expanded or not.
    std::uint64_t visited = 0;
    std::uint64_t sight_tests = 0;
    /// The only part of an answer that differs from run to run.
    double seconds = 0;
};

/// A transition within a route.
struct PathTransition : Transition {
    /// The transition leads from the point with this number to the next point, in place of a segment.
    std::size_t point = 0;

    friend bool operator==(const PathTransition&, const PathTransition&) = default;
};

/// What every answer about a route has.
struct PathOutcome {
    PathStatus status = PathStatus::unreachable;
    /// How far snapping moved each end.
    double start_moved = 0;
    double goal_moved = 0;
    /// An end was moved without collision triangles, so it may have passed through a thin surface.
    bool snap_unchecked = false;
    /// The name of the filter that a volume around the start forced on the query, or empty.
    std::string forced_filter{};
    PathStats stats{};
    /// The transitions, in order from the start.
    std::vector<PathTransition> transitions{};
    /// The revision of the snapshot that the route was found in.
    std::uint64_t revision = 0;
    /// Identifies the `World` that the route was found in, for `Path::stale`. It does not keep that world alive.
    std::weak_ptr<const void> found_in{};
};

struct Path : PathOutcome {
    /// Both ends and the bends between them: at least two points, or none when there is no path.
    std::vector<Vec3> points{};
    /// The distance that is flown. Transitions add nothing.
    double length = 0;
    /// The sum of each stretch's length times its area's cost multiplier, plus the transitions' costs.
    double cost = 0;
    /// How the segments were tested. With `Sight::ray` the path may come nearer to geometry than radius + clearance.
    Sight sight = Sight::octree;

    /// Returns the point after flying `along` world units, clamped to the ends. The path must have points.
    [[nodiscard]] Vec3 position_at(double along) const;
    /// Whether, in another snapshot of its world, the path from point number `first` on is blocked, unloaded or cut by
    /// a link that no longer works, or crosses a modifier that has since come or gone and that could make it worse.
    /// A new short cut does not make it stale. An answer that is not `found` is stale
    /// after any change to space or links. Every path is stale in another `World`, such as the same folder opened
    /// again. A `found` path that the game has filled in itself has no `found_in`, so its segments are tested in any
    /// world.
    [[nodiscard]] bool stale(const Snapshot& world, std::size_t first = 0) const;
};

/// A route at the scale of regions. It cannot be flown as it is: each leg, from one waypoint to the next, needs
/// `Query::refine_leg`.
struct AbstractPath : PathOutcome {
    /// The start, free points where the route enters regions, at least 16 voxels apart, and the goal; or none.
    std::vector<Vec3> waypoints{};
    double estimated_length = 0;
    /// The `Path::cost` of the route that the waypoints lie on.
    double estimated_cost = 0;

    [[nodiscard]] std::size_t legs() const { return waypoints.empty() ? 0 : waypoints.size() - 1; }
};

/// Scratch memory for queries. Use one for each thread and keep it: once warm it allocates nothing but results. It
/// serves any snapshot, and no answer depends on what it was asked before.
///
/// "No path" is a status. An error means a point that is not finite, an invalid option, or collision triangles that
/// are damaged, or needed and absent.
class Query {
public:
    Query();
    Query(Query&& other) noexcept;
    Query& operator=(Query&& other) noexcept;
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query();

    /// Finds a short path whose every point is at least radius + clearance from every triangle.
    Result<Path> find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options = {});

    /// Plans over regions, and leaves the last shortening, smoothing and any octree finder to the legs. Of the options
    /// it uses `snap`, `heuristic_scale`, `straight_line`, `sight`, `budget` and `partial`.
    Result<AbstractPath> find_abstract_path(const Snapshot& world, const Vec3& from, const Vec3& to,
                                            const PathOptions& options = {});
    /// Finds the path from waypoint `leg` to the next. Legs are independent, so threads can refine them in any order.
    /// Each is a query of its own: it is smoothed alone, and takes any filter that is forced where it starts.
    Result<Path> refine_leg(const Snapshot& world, const AbstractPath& route, std::size_t leg,
                            const PathOptions& options = {});

private:
    std::unique_ptr<detail::PathJob> job_;
};

}  // namespace nav
