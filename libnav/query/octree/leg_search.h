#pragma once

#include "query/octree/octree_search.h"

namespace nav::detail {

/// Searches a planned route again with an octree finder, whose nodes are too coarse to choose where to change medium or
/// cost. It keeps the plan's transitions and points of refraction, and searches from each to the next. As in a whole
/// query, a straight stretch needs no search.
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
    /// The result, up to the start of the current stretch.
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
