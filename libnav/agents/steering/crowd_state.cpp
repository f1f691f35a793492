#include "agents/steering/crowd_state.h"

#include "query/path/staleness.h"

namespace nav::detail {
namespace {

/// An agent has made progress once it gains this share of the distance that it could fly in `CrowdOptions::patience`.
constexpr double least_progress = 0.05;

/// A pass over all agents prefetches this many records ahead.
constexpr std::size_t fetch_lead = 8;

}  // namespace

CrowdState::CrowdState(const Snapshot& world, const CrowdOptions& crowd_options)
    : options(crowd_options),
      space(world),
      agents(options.leases),
      planner(space, agents),
      path_following_(space, agents, planner, options.spacing.value_or(0)),
      behaviours_(space, options) {}

void CrowdState::tick(const Snapshot& world, double seconds) {
    note_world(world);
    groups.share_goals(agents, planner);
    behaviours_.begin_tick(agents.records().size(), seconds);
    const std::span<Agent> records = agents.records();
    for (std::size_t record = 0; record < records.size(); ++record) {
        agents.prefetch(record + fetch_lead, 2 * alignof(Agent));
        Agent& agent = records[record];
        if (agent.id == 0) continue;
        watch(agent, world);
        behaviours_.note(agent);
    }
    planner.work(world, options.work_per_tick);
    groups.survey(agents, space);
    for (std::size_t record = 0; record < records.size(); ++record) {
        agents.prefetch(record + fetch_lead, 6 * alignof(Agent));
        move(records[record], seconds);
    }
    agents.publish();
}

void CrowdState::note_world(const Snapshot& world) {
    const bool streamed =
        world.revision() != space.state().revision && !Access::state(world).chunks.same_as(space.state().chunks);
    const std::uint64_t before = space.state().revision;
    const std::shared_ptr<const AreaMap> areas = space.state().areas;
    if (!space.update(world)) return;
    if (streamed) planner.forget_fields();
    for (Agent& agent : agents.records()) {
        agent.unsettled = true;
        agent.free_box = {};
        // The view's medium points into the area map.
        if (areas != space.state().areas && agent.medium != no_medium) space.set_medium(agent, agent.medium);
        if (!agent.under_way()) continue;
        if (!agent.unchecked) agent.journey->checked_in = before;
        agent.unchecked = agent.aim_outdated = true;
        planner.ask_review(agent);
        // The game must not perform a transition that is gone, however long the review takes to come.
        if (agent.acting() && !still_works(space.state(), agent.waypoints.transition())) planner.replan(agent);
    }
}

void CrowdState::watch(Agent& agent, const Snapshot& world) {
    // During an action the game may move the agent anywhere, so its position is not tested then.
    if (agent.unsettled && !agent.acting()) planner.settle(agent);
    if (agent.tracks_entity && agent.under_way() && GoalTracker::target_of(agent, world) != agent.journey->aimed_at) {
        agent.aim_outdated = true;
        planner.ask_review(agent);
    }
}

void CrowdState::watch_progress(Agent& agent) {
    JourneyProgress& progress = agent.progress;
    if (progress.gain > least_progress * agent.top_speed * options.patience)
        progress = {.direction = progress.direction};
    if (progress.seconds < options.patience) return;
    if (progress.tries == options.tries) {
        agents.end_journey(agent, JourneyState::stuck);
        return;
    }
    progress = {.tries = progress.tries + 1};
    planner.replan(agent);
}

void CrowdState::move(Agent& agent, double seconds) {
    agent.view.heading = {};
    agent.view.speed = 0;
    if (!agent.under_way()) return;
    if (agent.view.should_move()) watch_progress(agent);
    if (path_following_.prepare(agent) && agent.top_speed > 0) {
        agents.report_changes(agent);
        path_following_.fly(agent, behaviours_.steer(agent, groups.motion_of(agent)), seconds);
        agent.sight_test_in -= seconds;
        if (agent.view.has_guidance && agent.sight_test_in <= 0) planner.ask_review(agent);
    }
    agents.report_changes(agent);
}

}  // namespace nav::detail
