#pragma once

#include "query/graph/graph_view.h"
#include "query/nearest/nearest_task.h"

namespace nav::detail {

/// Finds entities by a breadth-first walk over regions, and within one by straight distance from the start. It keeps
/// its memory between searches.
class RegionOrder {
public:
    /// Returns false when the budget ran out.
    bool run(const NearestTask& task);
    /// The numbers of the candidates, in order.
    [[nodiscard]] std::span<const std::uint32_t> found() const { return found_; }

private:
    struct Region {
        RegionId ref;
        std::uint32_t number = 0;
    };

    void enqueue(const RegionId& region);
    void gather(const RegionId& region);

    const NearestTask* task_ = nullptr;
    ForwardGraph graph_;
    double radius_ = 0;
    std::size_t wanted_ = 0;
    std::vector<std::uint32_t> found_;
    std::vector<Region> queue_;
    /// Indexed by region number. `queue_` lists the entries to clear.
    std::vector<bool> queued_;
    Nearby nearby_;
};

}  // namespace nav::detail
