#pragma once

#include <memory>

#include "query/graph/finder.h"
#include "query/octree/leg_search.h"
#include "query/path/path_ends.h"
#include "query/path/portal/portal_search.h"
#include "query/path/portal/travel_search.h"

namespace nav::detail {

/// One path query from its two points to its answer: the ends, the short cuts that need no search, the finders and
/// their budget, and the finishing. It keeps its scratch memory between queries. Any member may throw `Failure`.
class PathJob {
public:
    enum class Goal : std::uint8_t { path, abstract_path };

    /// `world` and `observer`, which may be null, must outlive the job.
    void begin(const WorldState& world, const Vec3& from, const Vec3& to, const PathOptions& options,
               const SearchObserver* observer = nullptr, Goal goal = Goal::path);
    [[nodiscard]] bool done() const { return finder_ == nullptr; }
    void advance(std::uint64_t count, Step step);
    void run() { advance(std::numeric_limits<std::uint64_t>::max(), Step::node); }

    /// The answer, or the best partial path while the job is not done. Its time is left at 0.
    Path path();
    /// Of a job that was begun for one, and is done.
    AbstractPath abstract_path();

private:
    void force_filter(const Vec3& from);
    bool try_straight_line();
    void start_search();
    [[nodiscard]] bool may_be_plain() const;
    void switch_to(Finder& finder);
    void start_again_with(Finder& finder);
    bool expand_next();
    Finder::Next take_best();
    void arrive();
    void run_out();
    void take_straight_line();
    void conclude(PathStatus status);
    void keep_best_partial();
    void publish_route(const Route& route, Path& path) const;

    SearchTask task_;
    Goal goal_ = Goal::path;
    bool search_arrived_ = false;
    PathOutcome outcome_;
    Route route_;  ///< Once done.
    Route other_route_;
    /// Of the straight line, when that is clear and a search may yet beat it.
    double straight_cost_ = Travel::forbidden;

    Finder* finder_ = nullptr;
    std::size_t next_neighbour_ = 0;
    std::size_t neighbours_ = 0;
    /// The count of expansions at which a search over boxes alone gives way to the hierarchy.
    std::uint64_t patience_ = 0;

    PathEnds ends_;
    Travel travel_;
    ShortCuts short_cuts_;
    SightTest sees_;
    PortalSearch boxes_;
    TravelSearch weighted_boxes_;
    RegionSearch regions_;
    OctreeSearch octree_;
    LegSearch legs_;
    RouteBuilder builder_;
};

}  // namespace nav::detail
