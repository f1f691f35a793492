#pragma once

#include <vector>

#include "nav/agents.h"

namespace nav::detail {

/// A first-in, first-out queue of agents. Within its capacity it allocates nothing.
class AgentQueue {
public:
    /// Makes room for `count` agents to be queued at once.
    void reserve(std::size_t count) { ids_.reserve(2 * count + 1); }
    [[nodiscard]] bool empty() const { return first_ == ids_.size(); }
    void push(AgentId id) { ids_.push_back(id); }
    /// Returns the agent that `pop` would give, or 0.
    [[nodiscard]] AgentId front() const { return empty() ? 0 : ids_[first_]; }
    AgentId pop() {
        const AgentId id = ids_[first_++];
        if (2 * first_ >= ids_.size()) {
            ids_.erase(ids_.begin(), ids_.begin() + static_cast<std::ptrdiff_t>(first_));
            first_ = 0;
        }
        return id;
    }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(ids_, first_);
        archive.require(first_ <= ids_.size(), "a queue");
    }

private:
    std::vector<AgentId> ids_;
    std::size_t first_ = 0;
};

}  // namespace nav::detail
