#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "nav/query.h"

namespace nav {

/// One thing that a search did.
struct SearchEvent {
    enum class Kind : std::uint8_t {
        started,   ///< A search began at this node. Node numbers of any earlier one no longer hold.
        opened,    ///< The node was reached for the first time.
        improved,  ///< The node was given a better parent.
        rejected,  ///< The node was examined from `parent`, and keeps the parent that it had.
        expanded,  ///< The node was closed, and its neighbours come next.
        arrived,   ///< The node holds the end that this search was looking for.
    };
    /// What the nodes are. A hierarchical search goes over regions, backwards from the goal, and then over boxes.
    enum class Graph : std::uint8_t { octree, boxes, regions };

    Kind kind = Kind::started;
    Graph graph = Graph::boxes;
    std::uint32_t node = 0;
    /// The first node is its own parent. A long search over boxes also grows from the goal. The first nodes of that
    /// side have the start as their parent, and their costs count from the goal.
    std::uint32_t parent = 0;
    /// The node's bounds or, for a region, those of its tile. Bounds, points and costs are in world units.
    Bounds bounds{};
    /// Where the route passes through the node.
    Vec3 point{};
    double cost = 0;
    /// The sum of `cost` and the scaled heuristic.
    double estimate = 0;
};

/// Called on the thread that steps the search. It must not use that search.
using SearchObserver = std::function<void(const SearchEvent&)>;

enum class Step : std::uint8_t {
    neighbour,  ///< Examine one neighbour, expanding the next node first if need be.
    node,       ///< Expand one node, or finish the one under way, and examine its neighbours.
};

/// A path query that goes only as far as it is told to, for spreading over frames or for watching. Between calls it is
/// paused, and it keeps the snapshot that it began with. It ends with the very answer of `Query::find_path`. For one
/// thread at a time; errors are those of `Query`, and end the search.
class SteppedSearch {
public:
    SteppedSearch();
    SteppedSearch(SteppedSearch&& other) noexcept;
    SteppedSearch& operator=(SteppedSearch&& other) noexcept;
    SteppedSearch(const SteppedSearch&) = delete;
    SteppedSearch& operator=(const SteppedSearch&) = delete;
    ~SteppedSearch();

    /// Drops any search under way. The new one may be done at once, as when the ends see each other.
    Result<> begin(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options = {},
                   SearchObserver observer = {});
    /// Takes up to `count` steps.
    Result<> advance(std::uint64_t count, Step step = Step::node);
    [[nodiscard]] bool done() const;
    /// The answer once done, and until then the best `partial` path so far.
    Result<Path> path();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace nav
