#include "agents/steering/crowd_state.h"

#include "base/failure.h"
#include "geometry/distance.h"
#include "query/path/staleness.h"

namespace nav::detail {
namespace {

/// An agent has made progress once it gains this share of the distance that it could fly in `CrowdOptions::patience`.
constexpr double least_progress = 0.05;

/// Time spent among others counts this much towards being stuck, because most of it is waiting for one's turn.
constexpr double crowded_share = 0.05;

/// A pass over all agents prefetches this many records ahead.
constexpr std::size_t fetch_lead = 8;

double least_gain_of(const Agent& agent, double patience) {
    const double pace =
        agent.body ? std::min(agent.top_speed, agent.body->acceleration * patience / 2) : agent.top_speed;
    return least_progress * pace * patience;
}

}  // namespace

CrowdState::CrowdState(const Snapshot& world, const CrowdOptions& crowd_options)
    : options(crowd_options),
      agents(options.leases),
      planner(agents, options),
      pilot(agents, planner),
      path_following_(agents, planner, options.spacing.value_or(0)),
      behaviours_(options),
      bodies_(options) {
    spaces.emplace_back(world);
    for (const std::string& name : world.agents()) {
        if (name != world.agent().name) spaces.emplace_back(unwrap(world.for_agent(name)));
    }
}

void CrowdState::tick(const Snapshot& world, double seconds) {
    const std::shared_ptr<const Obstacles> obstacles_before = spaces.front().state().obstacles;
    note_world(world);
    groups.share_goals(agents, planner);
    behaviours_.begin_tick(agents.records().size(), seconds);
    bodily_.clear();
    const std::span<Agent> records = agents.records();
    for (std::size_t record = 0; record < records.size(); ++record) {
        agents.prefetch(record + fetch_lead, 3 * alignof(Agent));
        Agent& agent = records[record];
        if (agent.id == 0) continue;
        watch(agent);
        behaviours_.note(agent);
        if (agent.body) bodily_.push_back(&agent);
    }
    plan(seconds);
    groups.survey(agents, planner, seconds);
    for (std::size_t record = 0; record < records.size(); ++record) {
        agents.prefetch(record + fetch_lead, 8 * alignof(Agent));
        if (!records[record].body) move(records[record], seconds);
    }
    if (!bodily_.empty() && seconds > 0) {
        moving_obstacles_.note(*obstacles_before, *spaces.front().state().obstacles, seconds);
        move_bodies(seconds);
    }
    agents.publish();
}

void CrowdState::plan(double seconds) {
    planner.begin_tick(seconds);
    WorkBudget budget(options.work_per_tick);
    std::array<bool, 3> has_worked{};
    const auto run = [&](Work kind, bool may_take_all) {
        may_take_all ? budget.allow_all() : budget.allow_half();
        const std::uint64_t before = budget.spent();
        if (kind == reviews) planner.review_within(budget);
        if (kind == flights) pilot.work(budget);
        if (kind == searches) planner.search_within(budget);
        has_worked[kind] = has_worked[kind] || budget.spent() > before;
    };
    if (starved_) run(*starved_, true);
    run(reviews, false);
    run(flights, false);
    for (const Work kind : {searches, reviews, flights}) run(kind, true);
    work_done = budget.spent();

    const std::array is_waiting{planner.has_reviews(), pilot.is_busy(), planner.has_searches()};
    const int last = std::exchange(starved_, std::nullopt).value_or(reviews);
    for (int later = 3; later > 0; --later) {
        const auto kind = static_cast<Work>((last + later) % 3);
        if (is_waiting[kind] && !has_worked[kind]) starved_ = kind;
    }
}

void CrowdState::note_world(const Snapshot& world) {
    for (FreeSpace& space : spaces) {
        // A snapshot that lacks the profile is passed on as it is, to be refused.
        note_change(space, spaces.size() == 1 || std::ranges::count(world.agents(), space.profile().name) == 0
                               ? world
                               : unwrap(world.for_agent(space.profile().name)));
    }
}

void CrowdState::note_change(FreeSpace& space, const Snapshot& world) {
    const bool streamed =
        world.revision() != space.state().revision && !Access::state(world).chunks.same_as(space.state().chunks);
    const std::uint64_t before = space.revision();
    const std::shared_ptr<const AreaMap> areas = space.state().areas;
    if (!space.update(world)) return;
    if (streamed) planner.forget_fields();
    planner.note_change(space);
    for (Agent& agent : agents.records()) {
        if (agent.space != &space) continue;
        agent.unsettled = true;
        agent.free_box = {};
        // The view's medium points into the area map, and a restored world may number its mediums differently.
        if (areas != space.state().areas && agent.medium != no_medium) space.set_medium_named(agent, agent.view.medium);
        const bool is_in_new_medium = areas != space.state().areas && space.adopt_changed_medium(agent, *areas);
        if (!agent.under_way()) continue;
        if (is_in_new_medium) planner.replan(agent);
        if (!agent.unchecked) agent.journey->checked_in = before;
        agent.unchecked = agent.aim_outdated = true;
        planner.ask_review(agent);
        // The game must not perform a transition that is gone, however long the review takes to come.
        if (agent.acting() && !still_works(space.state(), agent.view.action->transition)) planner.replan(agent);
    }
}

void CrowdState::watch(Agent& agent) {
    if (agent.tracks_entity && agent.view.arrived() && agent.journey->query.keeps_following) {
        const std::optional<Vec3> target = GoalTracker::target_of(agent);
        const auto& aimed_at = agent.journey->aimed_at;
        if (target && aimed_at && distance(*target, *aimed_at) > agent.radius() &&
            distance(*target, agent.view.position) > agent.arrival_distance)
            AgentTable::resume_journey(agent);
    }
    // During an action the game may move the agent anywhere, so its position is not tested then.
    if (agent.unsettled && !agent.acting()) planner.settle(agent);
    if (agent.tracks_entity && agent.under_way() && GoalTracker::target_of(agent) != agent.journey->aimed_at) {
        agent.aim_outdated = true;
        planner.ask_review(agent);
    }
}

void CrowdState::move_bodies(double seconds) {
    bodies_.begin_tick(seconds);
    winged_.clear();
    for (Agent* agent : bodily_) {
        Body& body = *agent->body;
        Vec3 wish;
        bool lingers = false;

        if (body.external) {
            body.velocity = (agent->view.position - std::exchange(body.last_position, agent->view.position)) / seconds;
        } else if (agent->winged()) {
            winged_.push_back(agent);
        } else {
            if (agent->view.should_move()) watch_progress(*agent);
            if (agent->under_way() && path_following_.prepare(*agent)) {
                const Steering steering = behaviours_.steer(*agent, groups.motion_of(*agent));
                wish = path_following_.wish_of(*agent, steering, seconds);
                lingers = steering.speed_factor < 0.5;
            } else if (options.solid && agent->view.arrived()) {
                wish = PathFollowing::wish_to_return(*agent);
            }
            if (const Vec3 turned = moving_obstacles_.avoided(*agent, wish); turned != wish)
                wish = agent->space->along_ground(*agent, turned);
        }
        agent->view.heading = {};
        agent->view.speed = 0;
        bodies_.add(*agent, wish, lingers);
    }
    bodies_.move();
    pilot.fly(winged_, seconds);
    note_jams(seconds);
    for (std::size_t number = 0; number < bodies_.movers().size(); ++number)
        note_body_move(bodies_.movers()[number], !bodies_.neighbours_of(number).empty(), seconds);
}

void CrowdState::note_body_move(const Bodies::Mover& mover, bool is_crowded, double seconds) {
    // A body that settled ones have held up for this many seconds is as near to its goal as it can get.
    constexpr double settling_time = 0.4;
    Agent& agent = *mover.agent;
    if (mover.is_exit || !agent.under_way()) return;
    if (!agent.winged() && agent.view.should_move()) {
        agent.progress.direction = direction_of(agent.waypoints.leg().to - mover.from);
        const double gain = dot(agent.view.position - mover.from, agent.progress.direction);
        if (!agent.body->dithers()) agent.progress.gain += gain;
        const bool awaits_turn = is_crowded && mover.cost_left && agent.progress.no_nearer_for < options.patience;
        if (mover.wish != Vec3{} && !awaits_turn)
            agent.progress.seconds += seconds * (is_crowded ? crowded_share : length(mover.wish) / agent.top_speed);
        const bool is_held = mover.meets_settled && gain < 0.25 * agent.top_speed * seconds;
        agent.progress.held_at_goal = std::max(0.0, agent.progress.held_at_goal + (is_held ? seconds : -seconds / 4));
        path_following_.note_move(agent, mover.from);
        if (agent.under_way() && agent.progress.held_at_goal > settling_time)
            agents.end_journey(agent, JourneyState::arrived);
        agent.sight_test_in -= seconds;
        if (agent.waypoints.active() && !agent.view.sees_goal && agent.sight_test_in <= 0) planner.ask_review(agent);
    }
    agents.report_changes(agent);
}

/// Bodies that drive each other back and forth gain ground on each try, so their gains never show them to be stuck.
/// This times how long each has gone without coming nearer to its goal than ever before. A body takes the shortest time
/// among its neighbours, so one that waits in a moving queue is not taken for jammed.
void CrowdState::note_jams(double seconds) {
    const std::span<const Bodies::Mover> movers = bodies_.movers();
    waiting_.clear();
    for (std::uint32_t number = 0; number < movers.size(); ++number) {
        const Bodies::Mover& mover = movers[number];
        if (!mover.cost_left) continue;
        JourneyProgress& progress = mover.agent->progress;
        progress.no_nearer_for += seconds;
        if (mover.gives_way || mover.herder != nullptr) progress.jammed_for += seconds;
        if (const std::optional<double> before = std::exchange(progress.left_before_rerouting, std::nullopt))
            progress.least_left += *mover.cost_left - *before;
        if (*mover.cost_left < progress.least_left - least_gain_of(*mover.agent, options.patience)) {
            progress.least_left = *mover.cost_left;
            progress.no_nearer_for = progress.jammed_for = 0;
        }
        if (progress.no_nearer_for > options.patience / 4) waiting_.push_back(number);
    }
    for (const std::uint32_t number : waiting_) {
        JourneyProgress& progress = movers[number].agent->progress;
        for (const Nearness& near : bodies_.neighbours_of(number)) {
            if (const Bodies::Mover& other = movers[near.other]; other.cost_left)
                progress.no_nearer_for = std::min(progress.no_nearer_for, other.agent->progress.no_nearer_for);
        }
        progress.jammed_for = std::min(progress.jammed_for, progress.no_nearer_for);
    }
}

void CrowdState::watch_progress(Agent& agent) {
    JourneyProgress& progress = agent.progress;
    if (progress.gain > least_gain_of(agent, options.patience)) progress.restart(0);
    const bool is_jammed = progress.jammed_for * crowded_share > options.patience * (options.tries + 1.0);
    if (progress.seconds < options.patience && !is_jammed) return;
    if (progress.tries == options.tries || is_jammed) {
        agents.end_journey(agent, JourneyState::stuck);
        return;
    }
    progress.restart(progress.tries + 1);
    progress.direction = {};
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
