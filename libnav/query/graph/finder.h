#pragma once

#include "nav/stepped_search.h"
#include "query/graph/graph_view.h"
#include "query/graph/route.h"
#include "query/graph/sight.h"

namespace nav::detail {

/// The inputs of a search. The task, and all that it points to, must outlive the search.
struct SearchTask {
    const WorldState* world = nullptr;
    const Travel* travel = nullptr;
    /// The lower bound of the cost to the goal.
    const ShortCuts* short_cuts = nullptr;
    /// The goal is known to be reachable from the start.
    Place start;
    Place goal;
    PathOptions options;
    /// The finder counts `iterations` and `visited`.
    PathStats* stats = nullptr;
    SightTest* sees = nullptr;
    /// The observer may be null.
    const SearchObserver* observer = nullptr;
    /// Whether a search over boxes walks all of them, and not the core alone.
    bool walks_slivers = false;

    [[nodiscard]] ForwardGraph graph() const {
        ForwardGraph view(*world, {travel, short_cuts});
        view.count_slivers_as_core(walks_slivers);
        return view;
    }

    /// Tells the observer of an event whose bounds, point and costs are in lattice units.
    void notify(SearchEvent event) const {
        const double scale = world->agent.voxel_size;
        event.bounds = {event.bounds.min * scale, event.bounds.max * scale};
        event.point = event.point * scale;
        event.cost *= scale;
        event.estimate *= scale;
        (*observer)(event);
    }
};

/// Chooses where a finder's route ends: for a partial route, the point of any reached node that is nearest to the goal.
struct RouteEnd {
    std::uint32_t node = 0;
    Vec3 at;

    void consider(std::uint32_t other, const VoxelBox& box, const Vec3& goal) {
        const Vec3 nearest = well_within(box, goal);
        if (distance(nearest, goal) < distance(at, goal)) *this = {other, nearest};
    }
};

/// A best-first search, in steps as small as one neighbour. It keeps its scratch memory between searches, and its
/// ties never depend on slots, addresses or earlier searches.
class Finder {
public:
    enum class Next : std::uint8_t { node, arrived, exhausted };

    Finder() = default;
    Finder(const Finder&) = delete;
    Finder& operator=(const Finder&) = delete;
    virtual ~Finder() = default;

    virtual void begin(const SearchTask& task) = 0;
    /// Takes the best open node.
    virtual Next take_best() = 0;
    /// Closes the node just taken, and returns how many neighbours it has to examine.
    virtual std::size_t expand() = 0;
    /// Examines that node's neighbours from number `first` up to `last`.
    virtual void examine(std::size_t first, std::size_t last) = 0;
    /// Gives a flyable route of at least two points from the start, in lattice units. It ends at the goal if the search
    /// has arrived, and otherwise as near to the goal as the search got. The search can go on afterwards.
    virtual void route(Route& route) = 0;
};

}  // namespace nav::detail
