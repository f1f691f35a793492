#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace nav::detail {

/// The open list of an A* search: a binary heap of nodes by estimated cost, with both packed into one integer. Ties go
/// to the lower node number. A node whose estimate improves is pushed again.
class OpenList {
public:
    void clear() { heap_.clear(); }
    [[nodiscard]] bool empty() const { return heap_.empty(); }
    /// The estimate of the node that `pop` gives next.
    [[nodiscard]] float least() const { return std::bit_cast<float>(static_cast<std::uint32_t>(heap_.front() >> 32)); }

    /// `estimate` must not be negative, so that its bits sort in the same order as its value.
    void push(float estimate, std::uint32_t node) {
        heap_.push_back(0);
        sift_up(heap_.size() - 1, std::uint64_t{std::bit_cast<std::uint32_t>(estimate)} << 32 | node);
    }

    std::uint32_t pop() {
        const std::uint64_t best = heap_.front();
        const std::size_t last = heap_.size() - 1;
        // The hole sinks to the bottom, which needs no unpredictable branch, and the last entry rises from there.
        std::size_t hole = 0;
        for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
            child += heap_[child + 1] < heap_[child] ? 1 : 0;
            heap_[hole] = heap_[child];
            hole = child;
        }
        if (hole != last) sift_up(hole, heap_[last]);
        heap_.pop_back();
        return static_cast<std::uint32_t>(best);
    }

private:
    void sift_up(std::size_t hole, std::uint64_t entry) {
        for (; hole > 0 && entry < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2) heap_[hole] = heap_[(hole - 1) / 2];
        heap_[hole] = entry;
    }

    std::vector<std::uint64_t> heap_;
};

}  // namespace nav::detail
