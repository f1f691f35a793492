#pragma once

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
        Slot slot = no_slot;
        std::uint32_t index = 0;
        std::uint32_t number = 0;
    };

    void enqueue(Slot slot, std::uint32_t region);
    void enqueue(const BoxRef& box);
    void enqueue_neighbours(const Region& region);
    void gather(const Region& region);

    const NearestTask* task_ = nullptr;
    double radius_ = 0;
    std::size_t wanted_ = 0;
    std::vector<std::uint32_t> found_;
    std::vector<Region> queue_;
    /// By region number. `queue_` lists the entries to clear.
    std::vector<bool> queued_;
    Nearby nearby_;
};

}  // namespace nav::detail
