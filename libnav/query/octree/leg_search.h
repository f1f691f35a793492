#pragma once

#include "query/octree/octree_search.h"

namespace nav::detail {

/// Flies a route again with an octree finder, whose nodes are too coarse to choose where to change medium or cost. It
/// keeps the route's transitions and its points of refraction, and searches from each to the next. As for a whole
/// query, a straight line that will do needs no search.
class LegSearch final : public Finder {
public:
    /// The route to follow, from the task's start to its goal. Set it before `begin`.
    Route& plan() { return plan_; }

    void begin(const SearchTask& task) override;
    Next take_best() override;
    std::size_t expand() override { return search_.expand(); }
    void examine(std::size_t first, std::size_t last) override { search_.examine(first, last); }
    void route(Route& route) override;

private:
    void begin_stretch();
    void finish_stretch();
    [[nodiscard]] bool step_leaves(std::size_t point) const;
    [[nodiscard]] bool refracts_at(const Vec3& point) const;

    Route plan_;
    /// Up to where the stretch under way begins.
    Route flown_;
    Route stretch_;
    /// The points of the plan at which that stretch begins and ends.
    std::size_t since_ = 0;
    std::size_t until_ = 0;
    bool arrived_ = false;
    SearchTask task_;
    OctreeSearch search_;
};

}  // namespace nav::detail
