#include "agents/steering/neighbour_grid.h"

namespace nav::detail {

void NeighbourGrid::reset(std::size_t count) {
    blocks_.assign(std::bit_ceil(8 * count + 8), 0);
    buckets_.assign(std::bit_ceil(4 * count + 8), 0);
    entries_.resize(count);
    count_ = 0;
}

void NeighbourGrid::add(const Agent& agent) {
    const std::uint32_t key = key_of(cell_of(agent.view.position));
    blocks_[key >> 3 & (blocks_.size() - 1)] |= static_cast<std::uint8_t>(1U << (key & 7));
    std::uint32_t& first = buckets_[key & (buckets_.size() - 1)];
    // The entry is filled in place, because copying a whole one would have to wait for `first` to come from memory.
    Entry& entry = entries_[count_++];
    entry.position = agent.view.position;
    entry.velocity = agent.view.velocity();
    entry.id = agent.id;
    entry.next = std::exchange(first, count_);
}

}  // namespace nav::detail
