#pragma once

#include <span>
#include <vector>

#include "agents/steering/agent.h"
#include "agents/steering/prefetch.h"

namespace nav::detail {

/// A crowd's agents, the leases that they hold, and the events of their changes of state.
class AgentTable {
public:
    /// `leases` is the most that agents may hold at once, or 0 for no limit.
    explicit AgentTable(std::size_t leases) : lease_limit_(leases) {}

    /// Adding an agent invalidates references to the others.
    Agent& add();
    void remove(Agent& agent);
    /// Returns null when no agent has that id.
    [[nodiscard]] Agent* find(AgentId id);
    /// Returns the agent's index in `records`.
    [[nodiscard]] static std::size_t record_of(AgentId id) { return id % id_generation - 1; }
    /// Includes the records that are not in use.
    [[nodiscard]] std::span<Agent> records() { return agents_; }
    /// Prefetches the first bytes of a record, if it exists. A large crowd outgrows the processor's caches.
    void prefetch(std::size_t record, std::size_t bytes) const {
        if (record >= agents_.size()) return;
        const std::span all = std::as_bytes(std::span(agents_).subspan(record, 1));
        for (std::size_t at = 0; at < bytes; at += alignof(Agent)) prefetch_memory(&all[at]);
    }

    [[nodiscard]] bool has_free_lease() const { return lease_limit_ == 0 || leases_ < lease_limit_; }
    void take_lease(Agent& agent);

    void begin_journey(Agent& agent, const JourneyQuery& query);
    /// Cancels the handle of the journey under way, and gives it a new one.
    void renew_handle(Agent& agent);
    /// Sets an agent that has arrived off again.
    static void resume_journey(Agent& agent);
    /// `state` must be idle, arrived or stuck.
    void end_journey(Agent& agent, JourneyState state);
    /// Puts the agent in the state `no_path`, until the world or its target changes.
    void give_up(Agent& agent, PathStatus status);
    /// Leaves the agent waiting, and cancels any pending action. A search under way goes on.
    void drop_waypoints(Agent& agent);
    void cancel_plan(Agent& agent);
    /// Sends the agent straight to its destination, to which it must have a line of sight.
    void fly_direct(Agent& agent);
    /// Issues the instruction for a transition, at whose source the agent must be.
    void begin_action(Agent& agent, const Transition& transition);

    void report(const Agent& agent, AgentEvent::Kind kind) { log_.push_back({kind, agent.view.journey}); }
    /// Reports how the agent's movement, sight and guidance differ from what was last reported.
    void report_changes(Agent& agent);
    /// Replaces `events` with all that was reported since the last call.
    void publish();
    [[nodiscard]] std::span<const AgentEvent> events() const { return events_; }

    /// Transfers all but the agents' own members, and so leaves restored records empty.
    void transfer(Archive& archive);

private:
    /// An id is its record's number, from 1, plus this for each agent that had the record before.
    static constexpr AgentId id_generation = AgentId{1} << 32;

    void release_unused_lease(Agent& agent);

    std::vector<Agent> agents_;
    /// The next id of each record that is not in use.
    std::vector<AgentId> spare_ids_;
    std::size_t lease_limit_;
    std::size_t leases_ = 0;
    std::uint64_t serial_ = 0;
    std::vector<AgentEvent> log_;
    std::vector<AgentEvent> events_;
};

}  // namespace nav::detail
