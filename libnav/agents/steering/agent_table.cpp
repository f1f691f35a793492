#include "agents/steering/agent_table.h"

namespace nav::detail {

Agent& AgentTable::add() {
    if (spare_ids_.empty()) {
        agents_.emplace_back();
        spare_ids_.push_back(agents_.size());
    }
    Agent& agent = agents_[record_of(spare_ids_.back())];
    agent.id = spare_ids_.back();
    spare_ids_.pop_back();
    return agent;
}

void AgentTable::remove(Agent& agent) {
    if (agent.under_way()) end_journey(agent, JourneyState::idle);
    spare_ids_.push_back(agent.id + id_generation);
    agent = {};
}

Agent* AgentTable::find(AgentId id) {
    const std::size_t record = record_of(id);
    return record < agents_.size() && agents_[record].id == id ? &agents_[record] : nullptr;
}

void AgentTable::take_lease(Agent& agent) {
    if (!std::exchange(agent.leased, true)) ++leases_;
}

void AgentTable::release_unused_lease(Agent& agent) {
    if (!agent.searching && !agent.view.has_guidance && std::exchange(agent.leased, false)) --leases_;
}

void AgentTable::begin_journey(Agent& agent, const JourneyQuery& query) {
    // The query is copied first, because it may belong to the old journey.
    auto journey = std::make_unique<JourneyData>();
    journey->query = query;
    journey->first_medium = agent.view.medium;
    if (agent.under_way()) end_journey(agent, JourneyState::idle);
    agent.journey = std::move(journey);
    const JourneyQuery& own = agent.journey->query;
    const Vec3* point = std::get_if<Vec3>(&own.target);
    agent.view.journey = {agent.id, agent.journey->first_serial = ++serial_};
    agent.view.state = JourneyState::waiting;
    agent.view.status = PathStatus::found;
    agent.view.query = &own;
    agent.view.destination = point != nullptr ? *point : agent.view.position;
    agent.view.sees_goal = agent.reported_sight = false;
    agent.tracks_entity = point == nullptr && own.follows_target;
    agent.journey->goal_moves = agent.tracks_entity;
    agent.aim_outdated = agent.unsettled = true;
    agent.progress = {};
}

void AgentTable::renew_handle(Agent& agent) {
    report(agent, AgentEvent::Kind::cancelled);
    agent.view.journey.serial = ++serial_;
}

void AgentTable::resume_journey(Agent& agent) {
    agent.view.state = JourneyState::waiting;
    agent.view.sees_goal = false;
    agent.aim_outdated = agent.unsettled = true;
    agent.progress = {};
    if (agent.winged()) agent.body->wings->journey = 0;
}

void AgentTable::end_journey(Agent& agent, JourneyState state) {
    const bool saw_goal = agent.view.sees_goal;
    cancel_plan(agent);
    drop_waypoints(agent);
    agent.travel.reset();
    agent.view.state = state;
    agent.view.sees_goal = saw_goal && state == JourneyState::arrived;
    if (state == JourneyState::idle) agent.view.query = nullptr;
    report_changes(agent);
    if (state == JourneyState::arrived) {
        if (agent.body)
            agent.body->settled_at =
                std::max(0.9 * agent.arrival_distance, distance(agent.view.position, agent.view.destination));

        report(agent, AgentEvent::Kind::arrived);
    } else {
        report(agent, state == JourneyState::stuck ? AgentEvent::Kind::stuck : AgentEvent::Kind::cancelled);
    }
}

void AgentTable::give_up(Agent& agent, PathStatus status) {
    const bool is_news = agent.view.state != JourneyState::no_path;
    cancel_plan(agent);
    drop_waypoints(agent);
    agent.view.state = JourneyState::no_path;
    agent.view.status = status;
    report_changes(agent);
    if (is_news) report(agent, AgentEvent::Kind::no_path);
}

void AgentTable::drop_waypoints(Agent& agent) {
    if (agent.view.action != nullptr) {
        report(agent, AgentEvent::Kind::action_cancelled);
        agent.view.action = nullptr;
        // The game may have begun to move the agent through the transition.
        agent.unsettled = true;
    }
    agent.waypoints.clear();
    agent.view.state = JourneyState::waiting;
    agent.view.sees_goal = agent.view.has_guidance = false;
    release_unused_lease(agent);
}

void AgentTable::cancel_plan(Agent& agent) {
    agent.wants_plan = agent.searching = false;
    release_unused_lease(agent);
}

void AgentTable::fly_direct(Agent& agent) {
    agent.view.has_guidance = false;
    cancel_plan(agent);
    agent.waypoints.fly_straight(agent.view.position, agent.view.destination);
    agent.view.sees_goal = true;
    agent.view.state = JourneyState::moving;
    agent.view.status = PathStatus::found;
}

void AgentTable::begin_action(Agent& agent, const Transition& transition) {
    cancel_plan(agent);
    agent.journey->instruction = {agent.id, ++serial_, transition};
    agent.view.action = &agent.journey->instruction;
    agent.view.state = JourneyState::acting;
    report_changes(agent);
    report(agent, AgentEvent::Kind::action_pending);
}

void AgentTable::report_changes(Agent& agent) {
    using Kind = AgentEvent::Kind;
    const auto report_change = [&](bool& reported, bool now, Kind gained, Kind lost) {
        if (std::exchange(reported, now) != now) report(agent, now ? gained : lost);
    };
    report_change(agent.reported_sight, agent.view.sees_goal, Kind::goal_seen, Kind::goal_lost);
    report_change(agent.reported_guidance, agent.view.has_guidance, Kind::guidance_gained, Kind::guidance_lost);
    report_change(agent.reported_moving, agent.view.should_move(), Kind::started_moving, Kind::stopped_moving);
}

void AgentTable::publish() {
    events_.swap(log_);
    log_.clear();
    // Reserving now saves later ticks from allocating.
    constexpr std::size_t events_for_each = 4;
    log_.reserve(events_for_each * agents_.capacity());
}

}  // namespace nav::detail
