#pragma once

#include <vector>

#include "nav/stepped_search.h"
#include "query/graph/ends.h"
#include "query/graph/route.h"
#include "query/graph/short_cuts.h"
#include "query/graph/sight.h"

namespace nav::detail {

/// What a finder is to do. It outlives the search, as does all that it points to.
struct SearchTask {
    const WorldState* world = nullptr;
    const Travel* travel = nullptr;
    /// Towards the goal.
    const ShortCuts* short_cuts = nullptr;
    /// The traveller can get from the one to the other.
    Place start;
    Place goal;
    PathOptions options;
    /// The finder counts `iterations` and `visited`.
    PathStats* stats = nullptr;
    SightTest* sees = nullptr;
    /// Null when nobody watches.
    const SearchObserver* observer = nullptr;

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
    /// Examines those from `first` up to `last`.
    virtual void examine(std::size_t first, std::size_t last) = 0;
    /// A flyable path of at least two points, in lattice units, from the start. It ends at the goal if the search has
    /// arrived, and otherwise as near to it as the search got. The search can go on afterwards.
    virtual void route(Route& route) = 0;
};

}  // namespace nav::detail
