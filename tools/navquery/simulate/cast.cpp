#include "navquery/simulate/cast.h"

#include "common/failure.h"
#include "common/files.h"
#include "common/format.h"
#include "common/world_options.h"
#include "nav/spatial.h"
#include "navquery/simulate/stage.h"
#include "voxel/profile.h"

namespace nav::tools::simulate {

namespace {

std::string_view fault_in_words(PathStatus status) {
    if (status == PathStatus::outside) return "is outside the volumes";
    if (status == PathStatus::not_loaded) return "is in a sublevel that is not loaded";
    if (status == PathStatus::unreachable) return "has no free space in reach";
    return "is blocked";
}

}  // namespace

Cast::Cast(const Scenario& scenario, World& world)
    : scenario_(&scenario),
      world_(&world),
      crowd_(blaming(utf8_of(scenario.file), [&] { return unwrap(Crowd::create(world.snapshot(), scenario.crowd)); })),
      needs_(unwrap(NeedRunner::create(world, crowd_, {.seed = scenario.seed}))),
      errands_(scenario.agents.size()) {
    for (const Team& team : scenario.teams) blaming(team.origin, [&] { add_team(team); });
}

void Cast::add_team(const Team& team) {
    const Snapshot world = world_->snapshot();
    PathOptions options = team.filter.empty() ? PathOptions() : unwrap(world.filter(team.filter));
    team.traveller.apply_to(options);
    for (const std::string& warning : unknown_name_warnings(options.traveller, world))
        warnings_.push_back(fmt::format("{}: {}", team.origin, warning));
    const std::vector<Vec3> starts = starts_of(team, options);
    // Later journeys start in whichever medium the agent is in by then.
    const std::string medium = std::exchange(options.traveller.medium, {});
    if (!medium.empty() && !options.traveller.mediums.empty()) options.traveller.mediums.push_back(medium);

    for (const Vec3& start : starts) {
        const AgentId id = unwrap(crowd_.add({start, team.speed, medium, team.avoids}));
        const Membership& membership = scenario_->agents[ids_.size()].membership;
        if (membership.group != 0) unwrap(crowd_.join(id, membership));
        if (team.needs) unwrap(needs_.add(id, scenario_->needs[*team.needs].needs, options));
        for (const auto& [need, level] : team.levels) unwrap(needs_.set_level(id, need, level));
        indices_[id] = ids_.size();
        ids_.push_back(id);
    }
    options_.push_back(options);
}

std::vector<Vec3> Cast::starts_of(const Team& team, const PathOptions& options) {
    if (const auto* scatter = std::get_if<Scatter>(&team.start)) return draw(*scatter, team.count, options);
    const Snapshot world = world_->snapshot();
    const Vec3& point = std::get<Vec3>(team.start);
    const Projection centre = unwrap(project(world, point, options.snap.value_or(2 * detail::reach_of(world.agent()))));
    if (centre.status != PathStatus::found) fail("the start {} {}", format_point(point), fault_in_words(centre.status));
    std::vector<Vec3> starts;
    for (std::size_t i = 0; i < team.count; ++i) {
        // A formation starts folded up where it has no room.
        const Vec3 place = centre.point + scenario_->agents[team.first + i].membership.offset;
        const RayCast ray = unwrap(raycast(world, centre.point, place));
        starts.push_back(ray.hit() ? centre.point + (ray.point - centre.point) * 0.9 : place);
    }
    return starts;
}

std::vector<Vec3> Cast::draw(const Scatter& scatter, std::size_t count, const PathOptions& options) {
    constexpr std::uint64_t large_odd = 0xd1342543de82ef95;
    RandomPoints random = unwrap(random_points(world_->snapshot(), {.count = static_cast<std::uint32_t>(count),
                                                                    .seed = scenario_->seed + ++draws_ * large_odd,
                                                                    .from = scatter.from,
                                                                    .radius = scatter.radius,
                                                                    .snap = options.snap,
                                                                    .traveller = options.traveller}));
    if (random.status == PathStatus::found) return std::move(random.points);
    fail("there are no random points: {} {}", scatter.from ? format_point(*scatter.from) : "the world",
         fault_in_words(random.status));
}

Target Cast::target_for(std::size_t agent, const Goal& goal) {
    if (const auto* point = std::get_if<Vec3>(&goal.place)) return *point;
    const PathOptions& options = options_[scenario_->agents[agent].team];
    const Vec3 position = view(agent).position;
    if (const auto* scatter = std::get_if<Scatter>(&goal.place))
        return draw({scatter->from.value_or(position), scatter->radius}, 1, options).front();

    const auto& [where, offset, follow] = std::get<EntityGoal>(goal.place);
    const Snapshot world = world_->snapshot();
    const std::vector<EntityId> matches = matching_entities(world, where);
    if (matches.size() == 1) return EntityTarget{matches.front(), offset};
    const Nearest nearest = unwrap(entity_query_.nearest(world, position, {.filter = {where}, .path = options}));
    return EntityTarget{nearest.entities.empty() ? matches.front() : nearest.entities.front().entity->id, offset};
}

/// What an agent can reach is not known while the world has closed in on it.
bool Cast::must_put_off(std::size_t agent, const Goal& goal) const {
    const auto* scatter = std::get_if<Scatter>(&goal.place);
    return scatter != nullptr && !scatter->from &&
           unwrap(locate(world_->snapshot(), view(agent).position)).status != PathStatus::found;
}

void Cast::send(std::size_t agent, const Goal& goal) {
    blaming(goal.origin, [&] {
        if (must_put_off(agent, goal)) {
            errands_[agent] = {.put_off = &goal};
            crowd_.stop(view(agent).journey);
            return;
        }
        const auto* entity = std::get_if<EntityGoal>(&goal.place);
        errands_[agent] = {target_for(agent, goal), entity != nullptr && entity->follow};
        go(agent);
    });
}

bool Cast::follow(std::size_t agent) {
    Errand& errand = errands_[agent];
    if (errand.put_off != nullptr) send(agent, *errand.put_off);
    if (!errand.follows) return false;
    const std::optional<Vec3> before = std::exchange(errand.seen_at, goal_point(agent));
    if (!view(agent).arrived() || !errand.seen_at || errand.seen_at == before) return false;
    go(agent);
    return true;
}

void Cast::go(std::size_t agent) {
    const std::size_t team = scenario_->agents[agent].team;
    unwrap(crowd_.go(ids_[agent], {.target = *errands_[agent].target,
                                   .arrival_distance = scenario_->teams[team].arrival_distance,
                                   .guide = scenario_->teams[team].guide,
                                   .options = options_[team]}));
}

std::optional<Vec3> Cast::goal_point(std::size_t agent) const {
    if (!errands_[agent].target) return std::nullopt;
    if (const auto* point = std::get_if<Vec3>(&*errands_[agent].target)) return *point;
    const auto& [id, offset] = std::get<EntityTarget>(*errands_[agent].target);
    const Snapshot world = world_->snapshot();
    const Entity* entity = find_entity(world, id);
    return entity == nullptr ? std::nullopt : std::optional(entity->at + offset);
}

}  // namespace nav::tools::simulate
