#include "agents/simulation/scenario_agents.h"

#include "agents/simulation/event_names.h"
#include "agents/simulation/messages.h"
#include "agents/simulation/scenario_world.h"
#include "nav/contents.h"
#include "nav/spatial.h"
#include "platform/paths.h"
#include "voxel/profile.h"

namespace nav::detail::simulation {

namespace {

std::string_view fault_in_words(PathStatus status) {
    if (status == PathStatus::outside) return "is outside the volumes";
    if (status == PathStatus::not_loaded) return "is in a sublevel that is not loaded";
    if (status == PathStatus::unreachable) return "has no free space in reach";
    return "is blocked";
}

}  // namespace

ScenarioAgents::ScenarioAgents(const ScenarioSpec& scenario, World& world, std::uint64_t seed)
    : scenario_(&scenario),
      world_(&world),
      seed_(seed),
      crowd_(
          at_origin(utf8_of(scenario.file), [&] { return unwrap(Crowd::create(world.snapshot(), scenario.crowd)); })),
      needs_(unwrap(NeedRunner::create(world, crowd_, {.seed = seed}))),
      assignments_(scenario.agents.size()) {
    for (const Team& team : scenario.teams) at_origin(team.origin, [&] { add_team(team); });
}

std::optional<std::size_t> ScenarioAgents::index_of(AgentId id) const {
    const auto found = indices_.find(id);
    return found != indices_.end() ? std::optional(found->second) : std::nullopt;
}

Snapshot ScenarioAgents::world_of(const Team& team) const {
    return team.body.profile.empty() ? world_->snapshot() : unwrap(world_->snapshot().for_agent(team.body.profile));
}

void ScenarioAgents::add_team(const Team& team) {
    const Snapshot world = world_of(team);
    PathOptions options = team.filter.empty() ? PathOptions() : unwrap(world.filter(team.filter));
    team.traveller.apply_to(options);
    for (const std::string& warning :
         unknown_name_warnings(without_names_of_events(options.traveller, *scenario_), world))
        warnings_.push_back(fmt::format("{}: {}", team.origin, warning));
    const std::vector<Vec3> starts = starts_of(team, options);
    // Later journeys start in whichever medium the agent is in by then.
    const std::string medium = std::exchange(options.traveller.medium, {});
    if (!medium.empty() && !options.traveller.mediums.empty()) options.traveller.mediums.push_back(medium);

    for (const Vec3& start : starts) {
        AgentSettings settings = team.body;
        std::tie(settings.position, settings.speed, settings.medium, settings.avoids) =
            std::tie(start, team.speed, medium, team.avoids);
        const AgentId id = unwrap(crowd_.add(settings));
        if (const auto group = scenario_->agents[ids_.size()].group)
            unwrap(
                crowd_.join(id, {*group + 1, scenario_->agent_offsets[ids_.size()], scenario_->groups[*group].turns}));
        if (team.needs) unwrap(needs_.add(id, scenario_->need_sets[*team.needs], options));
        for (const auto& [need, level] : team.levels) unwrap(needs_.set_level(id, need, level));
        indices_[id] = ids_.size();
        ids_.push_back(id);
    }
    options_.push_back(options);
}

std::vector<Vec3> ScenarioAgents::starts_of(const Team& team, const PathOptions& options) {
    if (const auto* random_place = std::get_if<RandomPlace>(&team.start))
        return scenario_->crowd.solid ? draw_apart(team, *random_place, options)
                                      : draw(team, *random_place, team.count, options);
    const Snapshot world = world_of(team);
    const Vec3& point = std::get<Vec3>(team.start);
    const Projection centre = unwrap(project(world, point, options.snap.value_or(default_snap_of(world.agent()))));
    if (centre.status != PathStatus::found)
        fail_input("the start {} {}", point_in_words(point), fault_in_words(centre.status));
    std::vector<Vec3> starts;
    for (std::size_t i = 0; i < team.count; ++i) {
        // A member whose place in the formation is behind a wall starts short of that wall.
        const Vec3 place = centre.point + scenario_->agent_offsets[team.first + i];
        const RayCast ray = unwrap(raycast(world, centre.point, place));
        starts.push_back(ray.hit() ? centre.point + (ray.point - centre.point) * 0.9 : place);
    }
    return starts;
}

/// Solid bodies start clear of each other, as far as their place has room.
std::vector<Vec3> ScenarioAgents::draw_apart(const Team& team, const RandomPlace& random_place,
                                             const PathOptions& options) {
    constexpr int most_rounds = 40;
    const double radius = world_of(team).agent().radius;
    std::multimap<double, std::pair<Vec3, double>> by_x;
    double largest = radius;
    for (std::size_t agent = 0; agent < size(); ++agent) {
        by_x.emplace(view(agent).position.x, std::pair(view(agent).position, view(agent).profile->radius));
        largest = std::max(largest, view(agent).profile->radius);
    }
    std::vector<Vec3> starts;
    for (int round = 1; starts.size() < team.count; ++round) {
        for (const Vec3& point : draw(team, random_place, team.count, options)) {
            const auto touches = [&](const auto& other) {
                return distance(point, other.second.first) < 1.02 * (radius + other.second.second);
            };
            if (starts.size() == team.count ||
                (round < most_rounds && std::any_of(by_x.lower_bound(point.x - 3 * largest),
                                                    by_x.upper_bound(point.x + 3 * largest), touches)))
                continue;
            by_x.emplace(point.x, std::pair(starts.emplace_back(point), radius));
        }
    }
    return starts;
}

std::vector<Vec3> ScenarioAgents::draw(const Team& team, const RandomPlace& random_place, std::size_t count,
                                       const PathOptions& options) {
    constexpr std::uint64_t large_odd = 0xd1342543de82ef95;
    RandomPoints random = unwrap(random_points(world_of(team), {.count = static_cast<std::uint32_t>(count),
                                                                .seed = seed_ + ++draws_ * large_odd,
                                                                .from = random_place.from,
                                                                .radius = random_place.radius,
                                                                .snap = options.snap,
                                                                .traveller = options.traveller}));
    if (random.status == PathStatus::found) return std::move(random.points);
    fail_input("there are no random points: {} {}",
               random_place.from ? point_in_words(*random_place.from) : "the world", fault_in_words(random.status));
}

Target ScenarioAgents::target_for(std::size_t agent, const Goal& goal) {
    if (const auto* point = std::get_if<Vec3>(&goal.place)) return *point;
    const PathOptions& options = options_[scenario_->agent_teams[agent]];
    const Vec3 position = view(agent).position;
    if (const auto* random_place = std::get_if<RandomPlace>(&goal.place))
        return draw(scenario_->team_of(agent), {random_place->from.value_or(position), random_place->radius}, 1,
                    options)
            .front();

    const auto& [where, offset, follow] = std::get<EntityGoal>(goal.place);
    const Snapshot world = world_of(scenario_->team_of(agent));
    const std::vector<EntityId> matches = matching_entities(world, where);
    if (matches.size() == 1) return EntityTarget{matches.front(), offset};
    const Nearest nearest = unwrap(entity_query_.nearest(world, position, {.filter = {where}, .path = options}));
    return EntityTarget{nearest.entities.empty() ? matches.front() : nearest.entities.front().entity->id, offset};
}

/// A random reachable goal cannot be drawn while the agent is inside an obstacle or an unloaded sublevel.
bool ScenarioAgents::must_defer(std::size_t agent, const Goal& goal) const {
    const auto* random_place = std::get_if<RandomPlace>(&goal.place);
    return random_place != nullptr && !random_place->from &&
           unwrap(locate(world_of(scenario_->team_of(agent)), view(agent).position)).status != PathStatus::found;
}

void ScenarioAgents::send(std::size_t agent, const Goal& goal) {
    at_origin(goal.origin, [&] {
        if (must_defer(agent, goal)) {
            assignments_[agent] = {.deferred = &goal};
            crowd_.stop(view(agent).journey);
            return;
        }
        const auto* entity = std::get_if<EntityGoal>(&goal.place);
        assignments_[agent] = {target_for(agent, goal), entity != nullptr && entity->follow};
        go(agent);
    });
}

bool ScenarioAgents::follow(std::size_t agent) {
    Assignment& assignment = assignments_[agent];
    if (assignment.deferred != nullptr) send(agent, *assignment.deferred);
    if (!assignment.follows) return false;
    const std::optional<Vec3> before = std::exchange(assignment.seen_at, goal_point(agent));
    if (!view(agent).arrived() || !assignment.seen_at || assignment.seen_at == before) return false;
    go(agent);
    return true;
}

void ScenarioAgents::go(std::size_t agent) {
    const std::size_t team = scenario_->agent_teams[agent];
    unwrap(crowd_.go(ids_[agent], {.target = *assignments_[agent].target,
                                   .arrival_distance = scenario_->teams[team].arrival_distance,
                                   .guide = scenario_->teams[team].guide,
                                   .options = options_[team]}));
}

void ScenarioAgents::apply(const Checkpoint& change) {
    if (!change.restore) {
        saves_[change.name] = {unwrap(crowd_.save(world_->snapshot())), unwrap(needs_.save(scenario_->need_sets)),
                               assignments_, draws_};
        return;
    }
    const Saved& saved = saves_.at(change.name);
    unwrap(crowd_.restore(world_->snapshot(), saved.crowd));
    unwrap(needs_.restore(saved.needs, scenario_->need_sets));
    assignments_ = saved.assignments;
    draws_ = saved.draws;
}

std::optional<Vec3> ScenarioAgents::goal_point(std::size_t agent) const {
    if (!assignments_[agent].target) return std::nullopt;
    if (const auto* point = std::get_if<Vec3>(&*assignments_[agent].target)) return *point;
    const auto& [id, offset] = std::get<EntityTarget>(*assignments_[agent].target);
    const Snapshot world = world_->snapshot();
    const Entity* entity = find_entity(world, id);
    return entity == nullptr ? std::nullopt : std::optional(entity->at + offset);
}

}  // namespace nav::detail::simulation
