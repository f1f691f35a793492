#pragma once

#include "query/graph/draping.h"
#include "query/octree/leg_search.h"
#include "query/path/path_ends.h"
#include "query/path/plan/plan_search.h"
#include "query/path/portal/portal_search.h"
#include "query/path/portal/travel_search.h"
#include "query/path/post_processing.h"

namespace nav::detail {

/// Runs one path query from its two points to its answer. It keeps its scratch memory between queries. Any member may
/// throw `Failure`.
///
/// A new finder implements `Finder`, becomes a member here, and is picked in `choose_finder`. Append it to `Algorithm`,
/// and name it in format/path_settings.cpp, so that flags and filters take it. `wants_octree_finder` and the programs'
/// `ignored_settings_warning` treat every algorithm but `portal` as an octree finder. tests/query/finders.h lists the
/// finders to test. A new post-processing step joins the list in post_processing.cpp.
class PathJob {
public:
    enum class Goal : std::uint8_t { path, abstract_path };

    /// Does all that needs no search. `world` and `observer`, which may be null, must outlive the job.
    void begin(const WorldState& world, const Vec3& from, const Vec3& to, const PathOptions& options,
               const SearchObserver* observer = nullptr, Goal goal = Goal::path);
    [[nodiscard]] bool done() const { return phase_ == Phase::done; }
    void advance(std::uint64_t count, Step step);
    void run() { advance(std::numeric_limits<std::uint64_t>::max(), Step::node); }

    /// These three let a caller pay for the making of a route before it happens. `search` expands at most `count`
    /// nodes, stops when a route is to be made, and returns how many it did expand.
    std::uint64_t search(std::uint64_t count);
    [[nodiscard]] bool has_route_to_make() const {
        return phase_ == Phase::take_route || phase_ == Phase::post_process;
    }
    void make_route();

    /// Returns the answer, or the best partial path while the job is not done. The caller fills in the time.
    Path path();
    /// The job must have been begun with `Goal::abstract_path`, and be done.
    AbstractPath abstract_path();

private:
    /// Each phase has a function of the same name, which returns the next phase.
    enum class Phase : std::uint8_t {
        settle_ends,         ///< Locates and snaps the ends, and checks that they are connected.
        try_straight_line,   ///< Takes the line between the ends, if it is clear and nothing can be cheaper.
        choose_finder,       ///< Begins the first search.
        expand_node,         ///< Closes the finder's best node, or hands over to another finder.
        examine_neighbours,  ///< Examines that node's neighbours. It is the unit that `advance` counts.
        take_route,          ///< Takes the route of a finder that has arrived.
        post_process,        ///< Shortens and smooths the route, as the options ask.
        done,
    };

    Phase run_phase(Phase phase, Step step);
    Phase settle_ends();
    Phase try_straight_line();
    Phase choose_finder();
    Phase expand_node();
    Phase examine_neighbours(Step step);
    Phase take_route();
    Phase post_process();

    [[nodiscard]] bool wants_octree_finder() const;
    [[nodiscard]] bool may_be_plain() const;
    void switch_to(Finder& finder);
    void search_boxes();
    void start_again_with(Finder& finder);
    Finder::Next take_best();
    Phase end_of_budget();
    Phase take_straight_line();
    Phase conclude(PathStatus status);
    void keep_best_partial();
    void publish_route(const Route& route, Path& path);

    Phase phase_ = Phase::done;
    Vec3 from_;
    Vec3 to_;
    SearchTask task_;
    Goal goal_ = Goal::path;
    bool found_after_search_ = false;
    PathOutcome outcome_;
    Route route_;
    Route other_route_;
    /// The cost of the straight line, when that is clear and a search may yet beat it.
    double straight_cost_ = Travel::forbidden;

    /// The region search whose route the search over boxes follows, if any.
    RegionSearch* guide_ = nullptr;
    bool plain_suffices_ = false;
    Finder* finder_ = nullptr;
    std::size_t next_neighbour_ = 0;
    std::size_t neighbours_ = 0;
    /// The count of expansions at which a search over boxes alone may hand over to the region search.
    std::uint64_t hierarchy_threshold_ = 0;

    PathEnds ends_;
    Travel travel_;
    ShortCuts short_cuts_;
    SightTest sees_;
    PlanSearch floor_plan_;
    PortalSearch boxes_;
    TravelSearch weighted_boxes_;
    RegionSearch regions_;
    OctreeSearch octree_;
    LegSearch legs_;
    PostProcessor post_processor_;
    Draper draper_;
};

}  // namespace nav::detail
