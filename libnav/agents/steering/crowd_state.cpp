#include "agents/steering/crowd_state.h"

#include "query/path/staleness.h"

namespace nav::detail {
namespace {

/// An agent makes headway when it gains this share of what it could fly within the crowd's patience.
constexpr double least_headway = 0.05;

/// In records: how far ahead of its work a pass over all agents fetches them.
constexpr std::size_t fetch_lead = 8;

}  // namespace

CrowdState::CrowdState(const Snapshot& world, const CrowdOptions& crowd_options)
    : options(crowd_options),
      space(world),
      roster(options.leases),
      planner(space, roster),
      flight_(space, roster, planner, options.spacing.value_or(0)),
      shaping_(space, options) {}

void CrowdState::tick(const Snapshot& world, double seconds) {
    note_world(world);
    groups.share_goals(roster, planner);
    shaping_.begin_tick(roster.records().size(), seconds);
    const std::span<Agent> agents = roster.records();
    for (std::size_t record = 0; record < agents.size(); ++record) {
        roster.prefetch(record + fetch_lead, 2 * alignof(Agent));
        Agent& agent = agents[record];
        if (agent.id == 0) continue;
        watch(agent, world);
        shaping_.note(agent);
    }
    planner.work(world, options.work_per_tick);
    groups.survey(roster, space);
    for (std::size_t record = 0; record < agents.size(); ++record) {
        roster.prefetch(record + fetch_lead, 6 * alignof(Agent));
        move(agents[record], seconds);
    }
    roster.publish();
}

void CrowdState::note_world(const Snapshot& world) {
    const bool streamed =
        world.revision() != space.state().revision && Access::state(world).chunks != space.state().chunks;
    if (!space.update(world)) return;
    if (streamed) planner.forget_fields();
    for (Agent& agent : roster.records()) {
        agent.unsettled = true;
        agent.room = {};
        if (!agent.under_way()) continue;
        agent.unchecked = agent.aim_outdated = true;
        planner.ask_review(agent);
        // The game must not perform a transition that is gone, however long the review takes to come.
        if (agent.acting() && !still_works(space.state(), agent.course.transition())) planner.replan(agent);
    }
}

void CrowdState::watch(Agent& agent, const Snapshot& world) {
    // During an action the game may take it anywhere.
    if (agent.unsettled && !agent.acting()) planner.settle(agent);
    if (agent.tracks_entity && agent.under_way() && Sighting::target_of(agent, world) != agent.errand->aimed_at) {
        agent.aim_outdated = true;
        planner.ask_review(agent);
    }
}

void CrowdState::watch_headway(Agent& agent) {
    Headway& headway = agent.headway;
    if (headway.gain > least_headway * agent.top_speed * options.patience) headway = {.wish = headway.wish};
    if (headway.seconds < options.patience) return;
    if (headway.tries == options.tries) {
        roster.end_journey(agent, JourneyState::stuck);
        return;
    }
    headway = {.tries = headway.tries + 1};
    planner.replan(agent);
}

void CrowdState::move(Agent& agent, double seconds) {
    agent.view.heading = {};
    agent.view.speed = 0;
    if (!agent.under_way()) return;
    if (agent.view.should_move()) watch_headway(agent);
    if (flight_.prepare(agent) && agent.top_speed > 0) {
        roster.report_changes(agent);
        flight_.fly(agent, shaping_.urge(agent, groups.party_of(agent)), seconds);
        agent.look_in -= seconds;
        if (agent.view.has_guidance && agent.look_in <= 0) planner.ask_review(agent);
    }
    roster.report_changes(agent);
}

}  // namespace nav::detail
