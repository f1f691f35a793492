#include "agents/steering/roster.h"

namespace nav::detail {

Agent& Roster::add() {
    if (spare_ids_.empty()) {
        agents_.emplace_back();
        spare_ids_.push_back(agents_.size());
    }
    Agent& agent = agents_[record_of(spare_ids_.back())];
    agent.id = spare_ids_.back();
    spare_ids_.pop_back();
    return agent;
}

void Roster::remove(Agent& agent) {
    if (agent.under_way()) end_journey(agent, JourneyState::idle);
    spare_ids_.push_back(agent.id + id_generation);
    agent = {};
}

Agent* Roster::find(AgentId id) {
    const std::size_t record = record_of(id);
    return record < agents_.size() && agents_[record].id == id ? &agents_[record] : nullptr;
}

void Roster::take_lease(Agent& agent) {
    if (!std::exchange(agent.leased, true)) ++leases_;
}

void Roster::release_unused_lease(Agent& agent) {
    if (!agent.searching && !agent.view.has_guidance && std::exchange(agent.leased, false)) --leases_;
}

void Roster::begin_journey(Agent& agent, const JourneyQuery& query) {
    // `query` may be the old journey's.
    auto errand = std::make_unique<Errand>(Errand{.query = query, .first_medium = std::string(agent.view.medium)});
    if (agent.under_way()) end_journey(agent, JourneyState::idle);
    agent.errand = std::move(errand);
    const JourneyQuery& own = agent.errand->query;
    const Vec3* point = std::get_if<Vec3>(&own.target);
    agent.view.journey = {agent.id, ++serial_};
    agent.view.state = JourneyState::waiting;
    agent.view.status = PathStatus::found;
    agent.view.query = &own;
    agent.view.destination = point != nullptr ? *point : agent.view.position;
    agent.view.sees_goal = agent.told_sight = false;
    agent.tracks_entity = point == nullptr && own.follows_target;
    agent.aim_outdated = agent.unsettled = true;
    agent.headway = {};
}

void Roster::end_journey(Agent& agent, JourneyState state) {
    const bool saw_goal = agent.view.sees_goal;
    cancel_plan(agent);
    drop_course(agent);
    agent.travel.reset();
    agent.view.state = state;
    agent.view.sees_goal = saw_goal && state == JourneyState::arrived;
    if (state == JourneyState::idle) agent.view.query = nullptr;
    report_changes(agent);
    if (state == JourneyState::arrived) {
        report(agent, AgentEvent::Kind::arrived);
    } else {
        report(agent, state == JourneyState::stuck ? AgentEvent::Kind::stuck : AgentEvent::Kind::cancelled);
    }
}

void Roster::give_up(Agent& agent, PathStatus status) {
    const bool is_news = agent.view.state != JourneyState::no_path;
    cancel_plan(agent);
    drop_course(agent);
    agent.view.state = JourneyState::no_path;
    agent.view.status = status;
    report_changes(agent);
    if (is_news) report(agent, AgentEvent::Kind::no_path);
}

void Roster::drop_course(Agent& agent) {
    if (agent.view.action != nullptr) {
        report(agent, AgentEvent::Kind::action_cancelled);
        agent.view.action = nullptr;
        // The game may have begun to carry it through.
        agent.unsettled = true;
    }
    agent.course.clear();
    agent.view.state = JourneyState::waiting;
    agent.view.sees_goal = agent.view.has_guidance = false;
    release_unused_lease(agent);
}

void Roster::cancel_plan(Agent& agent) {
    agent.wants_plan = agent.searching = false;
    release_unused_lease(agent);
}

void Roster::fly_direct(Agent& agent) {
    agent.view.has_guidance = false;
    cancel_plan(agent);
    agent.course.fly_straight(agent.view.position, agent.view.destination);
    agent.view.sees_goal = true;
    agent.view.state = JourneyState::moving;
    agent.view.status = PathStatus::found;
}

void Roster::begin_action(Agent& agent) {
    cancel_plan(agent);
    agent.errand->instruction = {agent.id, ++serial_, agent.course.transition()};
    agent.view.action = &agent.errand->instruction;
    agent.view.state = JourneyState::acting;
    report_changes(agent);
    report(agent, AgentEvent::Kind::action_pending);
}

void Roster::report_changes(Agent& agent) {
    using Kind = AgentEvent::Kind;
    const auto tell = [&](bool& told, bool now, Kind gained, Kind lost) {
        if (std::exchange(told, now) != now) report(agent, now ? gained : lost);
    };
    tell(agent.told_sight, agent.view.sees_goal, Kind::goal_seen, Kind::goal_lost);
    tell(agent.told_guidance, agent.view.has_guidance, Kind::guidance_gained, Kind::guidance_lost);
    tell(agent.told_moving, agent.view.should_move(), Kind::started_moving, Kind::stopped_moving);
}

void Roster::publish() {
    events_.swap(log_);
    log_.clear();
    // So that later ticks need not allocate.
    constexpr std::size_t events_for_each = 4;
    log_.reserve(events_for_each * agents_.capacity());
}

}  // namespace nav::detail
