#include "steering/neighbours.h"

#include <bit>
#include <numeric>

namespace nav::detail {

void Neighbours::rebuild(std::span<const Agent> agents) {
    first_.assign(std::bit_ceil(8 * agents.size() + 8) + 2, 0);
    unsorted_.clear();
    for (const Agent& agent : agents) {
        if (agent.id == 0) continue;
        unsorted_.push_back({agent.view.position, agent.velocity(), agent.id});
        ++first_[bucket_of(cell_of(agent.view.position)) + 2];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    entries_.resize(unsorted_.size());
    for (const Entry& entry : unsorted_) entries_[first_[bucket_of(cell_of(entry.position)) + 1]++] = entry;
}

}  // namespace nav::detail
