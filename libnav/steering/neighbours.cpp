#include "steering/neighbours.h"

namespace nav::detail {

void Neighbours::reset(std::size_t count) {
    blocks_.assign(std::bit_ceil(8 * count + 8), 0);
    buckets_.assign(std::bit_ceil(4 * count + 8), 0);
    entries_.clear();
}

void Neighbours::add(const Agent& agent) {
    const std::uint32_t key = key_of(cell_of(agent.view.position));
    blocks_[key >> 3 & (blocks_.size() - 1)] |= static_cast<std::uint8_t>(1U << (key & 7));
    std::uint32_t& first = buckets_[key & (buckets_.size() - 1)];
    entries_.push_back({agent.view.position, agent.velocity(), agent.id, first});
    first = static_cast<std::uint32_t>(entries_.size());
}

}  // namespace nav::detail
