// How the parts of a crowd are saved and restored. A save may be forged, so restoring checks all that a tick relies on.
#include "agents/motion/archived_types.h"
#include "agents/steering/crowd_state.h"
#include "agents/steering/saved_snapshots.h"
#include "base/failure.h"
#include "base/message.h"
#include "query/trajectory/airspace.h"
#include "query/trajectory/wings.h"

namespace nav::detail {

constexpr auto last_of(Archive& /*archive*/, Guide /*kind*/) {
    return Guide::flow_field;
}
constexpr auto last_of(Archive& /*archive*/, JourneyState /*kind*/) {
    return JourneyState::no_path;
}
constexpr auto last_of(Archive& /*archive*/, AgentEvent::Kind /*kind*/) {
    return AgentEvent::Kind::cancelled;
}

void transfer(Archive& archive, EntityTarget& target) {
    archive(target.entity, target.offset);
}

void transfer(Archive& archive, AgentEvent& event) {
    archive(event.kind, event.journey.agent, event.journey.serial);
}

void transfer(Archive& archive, JourneyQuery& query) {
    archive(query.target, query.arrival_distance, query.guide, query.follows_target, query.profile, query.options,
            query.keeps_following);
}

void transfer(Archive& archive, JourneyData& journey) {
    Instruction& instruction = journey.instruction;
    archive(journey.query, journey.options, journey.first_medium, journey.aimed_at, journey.goal, instruction.agent,
            instruction.serial, instruction.transition, journey.first_serial, journey.asked_in, journey.checked_in,
            journey.needs_field, journey.goal_moves, journey.left_when_cut, journey.last_cut_at, journey.futile_routes);
}

void transfer(Archive& archive, WingedFlight::Crossing& crossing) {
    archive(crossing.time, crossing.transition);
}

void transfer(Archive& archive, WingedFlight& own) {
    BodyLimits& limits = own.limits;
    archive(limits.speed, limits.acceleration, limits.min_speed, limits.turn_radius, limits.climb, own.manoeuvres,
            own.clock, own.circles_from, own.journey, own.goal, own.arrives_at, own.lead, own.evades_until,
            own.checked_in, own.crossings, own.crossed, own.ends_at_link, own.link, own.link_velocity);
    if (!archive.is_reading()) return;
    archive.require(limits.winged() && guarded([&] { validate(limits); }) && !own.manoeuvres.empty() &&
                        own.manoeuvres.back().duration > 1e-6 && own.clock >= 0 &&
                        own.clock <= end_time_of(own.manoeuvres) && own.lead >= 0 && own.lead < 1e9 &&
                        own.crossed <= own.crossings.size(),
                    "a flight");
}

void transfer(Archive& archive, Body& body) {
    archive(body.acceleration, body.velocity, body.drift, body.priority, body.external, body.last_position,
            body.held_for, body.wedged_for, body.jostles, body.defers_for, body.herds_for, body.hurries_for,
            body.settled_at, body.holds_exit, body.wings);
    archive.require(body.acceleration > 0 && body.settled_at >= 0, "a body");
}

void transfer(Archive& archive, JourneyProgress& progress) {
    archive(progress.direction, progress.gain, progress.seconds, progress.tries, progress.held_at_goal,
            progress.least_left, progress.left_before_rerouting, progress.no_nearer_for, progress.jammed_for);
}

void transfer(Archive& archive, CrowdOptions& options) {
    archive(options.leases, options.work_per_tick, options.patience, options.tries, options.spacing, options.separation,
            options.avoidance, options.alignment, options.cohesion, options.reactions_per_tick, options.solid);
}

namespace {

/// `spaces` are in the order of the save.
void transfer_agent(Archive& archive, Agent& agent, std::span<FreeSpace* const> spaces) {
    AgentView& view = agent.view;
    auto space = static_cast<std::size_t>(std::ranges::find(spaces, agent.space) - spaces.begin());
    // Mediums are numbered in the order in which a world met them, so only their names last.
    std::string medium(view.medium);
    bool has_costs = agent.travel != nullptr;
    archive(space, medium, has_costs, agent.avoids, agent.unsettled, agent.stranded, agent.unchecked,
            agent.aim_outdated, agent.tracks_entity, agent.shares_goal, agent.leased, agent.wants_plan, agent.searching,
            agent.in_review_queue, agent.in_plan_queue, agent.waits_for_lease, agent.reported_moving,
            agent.reported_sight, agent.reported_guidance, agent.body, agent.top_speed, agent.arrival_distance,
            agent.sight_test_in, agent.lateral, agent.place, agent.membership.group, agent.membership.offset,
            agent.membership.turns, agent.progress, agent.waypoints, agent.free_box, agent.displaced_from,
            agent.journey);
    archive(view.position, view.heading, view.speed, view.journey.agent, view.journey.serial, view.state, view.status,
            view.destination, view.sees_goal, view.has_guidance, view.facing);
    if (!archive.is_reading()) return;

    const bool is_guided = view.should_move() || agent.acting() || view.has_guidance;
    const bool is_planned = agent.waypoints.active() || agent.searching || agent.wants_plan;
    const bool is_at_transition = agent.waypoints.active() && agent.waypoints.leg().end == WaypointLeg::End::transition;
    archive.require(space < spaces.size() && agent.top_speed >= 0 && agent.top_speed < 1e100 &&
                        (agent.journey || (view.state == JourneyState::idle && !has_costs && !agent.tracks_entity)) &&
                        (!is_guided || agent.waypoints.active()) && (!is_planned || (agent.under_way() && has_costs)) &&
                        (!agent.under_way() || has_costs || agent.unsettled) &&
                        (!agent.acting() || agent.winged() || is_at_transition),
                    "an agent");
    agent.space = spaces[space];
    view.profile = &agent.space->profile();
    view.query = view.state != JourneyState::idle ? &agent.journey->query : nullptr;
    view.action = agent.acting() ? &agent.journey->instruction : nullptr;
    if (has_costs) agent.space->share_cost_model(agent);
    if (medium.empty() && !agent.under_way() && !agent.winged()) return;

    const Bounds free_box = agent.free_box;
    agent.space->set_medium_named(agent, medium);
    agent.free_box = free_box;
}

}  // namespace

void AgentTable::transfer(Archive& archive) {
    std::vector<AgentId> ids;
    ids.reserve(agents_.size());
    for (const Agent& agent : agents_) ids.push_back(agent.id);
    archive(ids, spare_ids_, leases_, serial_, log_);
    if (!archive.is_reading()) return;
    agents_.resize(ids.size());
    for (std::size_t record = 0; record < ids.size(); ++record) {
        archive.require(ids[record] == 0 || record_of(ids[record]) == record, "an id");
        agents_[record].id = ids[record];
    }
    for (const AgentId id : spare_ids_)
        archive.require(record_of(id) < ids.size() && std::exchange(ids[record_of(id)], id) == 0, "a spare id");
}

void Groups::transfer(Archive& archive, AgentTable& agents) {
    for (const Agent& agent : archive.is_reading() ? agents.records() : std::span<Agent>()) {
        if (agent.membership.group != 0) groups_[agent.membership.group].members.push_back(agent.id);
    }
    for (auto& entry : groups_) {
        std::ranges::sort(entry.second.members);
        archive(entry.second.changed, entry.second.facing);
    }
}

void SteeringBehaviours::transfer(Archive& archive) {
    archive(reacting_, first_turn_);
    reactions_.resize(archive.size(reactions_.size()));
    for (Reaction& last : reactions_)
        archive(last.agent, last.steering.lateral, last.steering.speed_factor, last.range);
}

void CrowdState::transfer(Archive& archive, SavedSnapshots& snapshots) {
    std::vector<AgentProfile> profiles;
    profiles.reserve(spaces.size());
    for (const FreeSpace& space : spaces) profiles.push_back(space.profile());
    if (archive.is_reading()) profiles.clear();
    int starved = starved_ ? *starved_ : -1;
    archive(profiles, starved);
    archive.require(starved >= -1 && starved <= searches, "the order of work");
    starved_ = starved < 0 ? std::nullopt : std::optional(static_cast<Work>(starved));

    std::vector<FreeSpace*> saved_spaces;
    for (const AgentProfile& profile : profiles) {
        const auto space = std::ranges::find(spaces, profile, &FreeSpace::profile);
        if (space == spaces.end())
            fail(ErrorCode::incompatible,
                 "the crowd was saved with an agent profile {} that the world lacks or has changed",
                 excerpt(profile.name));
        saved_spaces.push_back(&*space);
        space->transfer(archive, snapshots);
    }
    agents.transfer(archive);
    for (Agent& agent : agents.records()) {
        if (agent.id != 0) transfer_agent(archive, agent, saved_spaces);
    }
    groups.transfer(archive, agents);
    behaviours_.transfer(archive);
    planner.transfer(archive, snapshots);
    pilot.transfer(archive, snapshots);
}

}  // namespace nav::detail
