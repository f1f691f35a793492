#include "agents/steering/free_space.h"

#include "agents/steering/saved_snapshots.h"
#include "agents/steering/sides.h"
#include "base/failure.h"
#include "geometry/distance.h"
#include "query/graph/endpoint.h"
#include "query/graph/forced_filter.h"
#include "voxel/profile.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// Walks as far as it can in about the direction of the level offset `ahead`. Returns the offset to the last point of
/// that walk that `from` sees, or zero. All are in lattice units.
Vec3 step_along(const Ground& ground, const Vec3& from, const Vec3& ahead) {
    Vec3 up;
    up[ground.up()] = 1;
    const Vec3 side = cross(up, ahead);
    const Vec3 along_x{ahead.x, 0, 0};
    std::vector<Vec3> best;
    std::vector<Vec3> trail;
    double most = 0;
    for (const Vec3& way : {ahead, along_x, ahead - along_x, ahead * 0.85 + side * 0.4, ahead * 0.85 - side * 0.4,
                            ahead * 0.5 + side * 0.6, ahead * 0.5 - side * 0.6}) {
        if (dot(way, ahead) <= most) continue;
        trail.clear();
        if (const double gain = dot(ground.walk(from, from + way, &trail) - from, ahead); gain > most) {
            most = gain;
            best.swap(trail);
        }
    }
    const auto seen =
        std::find_if(best.rbegin(), best.rend(), [&](const Vec3& point) { return !ground.first_exit(from, point); });
    return seen == best.rend() ? Vec3{} : *seen - from;
}

}  // namespace

FreeSpace::FreeSpace(const Snapshot& world)
    : world_(world), latest_(world), state_(&Access::state(world_)), profile_(world.agent()) {
    take_snapshot(world);
}

bool FreeSpace::update(const Snapshot& world) {
    const WorldState& next = Access::state(world);
    if (next.agent != state_->agent)
        fail(ErrorCode::incompatible, "the snapshot is for another agent profile than the crowd");
    if (next.identity != state_->identity)
        fail(ErrorCode::incompatible, "the snapshot is of another world than the crowd");
    latest_ = world;
    if (next.revision == state_->revision) return false;
    take_snapshot(world);
    return true;
}

void FreeSpace::take_snapshot(const Snapshot& world) {
    const WorldState& next = Access::state(world);
    if (next.area_history != followed_history_) history_ = history_up_to(next);
    followed_history_ = next.area_history;
    followed_to_ = next.revision;
    ++revision_;
    world_ = world;
    state_ = &next;
    at_rest_.begin(next, {});
    forget_unused_cost_models();
    for (SharedCostModel& model : cost_models_) model.travel->begin(next, model.traveller);
}

AreaHistory FreeSpace::history_up_to(const WorldState& next) const {
    std::map<ModifierId, VoxelBox> in_place;
    for (std::size_t i = 0; i < next.annotations->modifier_ids.size(); ++i)
        in_place.emplace(next.annotations->modifier_ids[i], next.areas->volumes()[i]);
    AreaHistory history = history_;
    history.catch_up(*next.area_history, followed_to_, revision_ + 1, in_place);
    return history;
}

void FreeSpace::transfer(Archive& archive, SavedSnapshots& snapshots) {
    // The world's save has no history, so the changes since the last tick are saved here.
    AreaHistory history = history_up_to(Access::state(snapshots.present(profile_.name)));
    archive(revision_, history);
    snapshots.transfer(world_);
    if (!archive.is_reading()) return;
    archive.require(world_.agent() == profile_, "a profile");
    history_ = std::move(history);
    state_ = &Access::state(world_);
    at_rest_.begin(*state_, {});
}

void FreeSpace::forget_unused_cost_models() {
    std::erase_if(cost_models_, [](const SharedCostModel& model) { return model.travel.use_count() == 1; });
}

std::uint32_t FreeSpace::medium_named(std::string_view name) const {
    const std::vector<std::string>& mediums = state_->areas->mediums();
    const auto found = std::ranges::find(mediums, name);
    return found == mediums.end() ? no_medium : static_cast<std::uint32_t>(found - mediums.begin());
}

std::uint32_t FreeSpace::medium_at(const Vec3& point) const {
    const std::optional<Place> place = locate(*state_, point);
    const AreaMap& areas = *state_->areas;
    return areas[place ? state_->area_of(place->box) : areas.area_at(voxel_at(point / voxel_size()))].medium;
}

void FreeSpace::set_medium(Agent& agent, std::uint32_t medium) const {
    agent.medium = medium;
    agent.view.medium = state_->areas->mediums()[medium];
    agent.free_box = {};
}

void FreeSpace::set_medium_named(Agent& agent, std::string_view name) const {
    const std::uint32_t medium = medium_named(name);
    set_medium(agent, medium != no_medium ? medium : medium_at(agent.view.position));
}

bool FreeSpace::adopt_changed_medium(Agent& agent, const AreaMap& before) {
    if (agent.medium == no_medium || agent.acting()) return false;
    const Voxel voxel = voxel_at(agent.view.position / voxel_size());
    const AreaId area = area_at(*state_, voxel);
    const std::uint32_t medium = (*state_->areas)[area].medium;
    const auto medium_name_at = [&](const AreaMap& map) {
        return std::string_view(map.mediums()[map[map.area_at(voxel)].medium]);
    };
    if (medium == agent.medium || medium_name_at(*state_->areas) == medium_name_at(before)) return false;
    if (agent.journey && !agent.travel) set_cost_model(agent);
    if (agent.travel && agent.travel->open_areas()[area] == 0) return false;
    set_medium(agent, medium);
    if (agent.journey) set_cost_model(agent);
    return true;
}

void FreeSpace::set_cost_model(Agent& agent) {
    PathOptions& options = agent.journey->options;
    options = agent.journey->query.options;
    Traveller& traveller = options.traveller;
    // The other kinds of sight pass through blocked voxels, and no query can choose the medium that an agent is in.
    options.sight = Sight::octree;
    traveller.medium = agent.view.medium;
    if (const Filter* filter = filter_forced_at(*state_, agent.view.position)) filter->apply_to(options);
    agent.journey->needs_field = options.sight != Sight::octree || traveller.medium != agent.view.medium;
    options.sight = Sight::octree;
    if (!traveller.mediums.empty()) traveller.mediums.push_back(agent.journey->first_medium);
    traveller.medium = agent.view.medium;
    share_cost_model(agent);
    agent.free_box = {};
}

void FreeSpace::share_cost_model(Agent& agent) {
    Traveller traveller = agent.journey->options.traveller;
    traveller.medium.clear();
    auto known = std::ranges::find(cost_models_, traveller, &SharedCostModel::traveller);
    if (known == cost_models_.end()) {
        forget_unused_cost_models();
        known = cost_models_.insert(cost_models_.end(), {traveller, std::make_shared<Travel>()});
        known->travel->begin(*state_, traveller);
    }
    agent.travel = known->travel;
}

Vec3 FreeSpace::along_ground(const Agent& agent, const Vec3& velocity) const {
    constexpr double looking_time = 0.25;
    const Vec3 up = upright(agent);
    if (up == Vec3{}) return velocity;
    const Vec3 level = across(velocity, up);
    const double speed = length(level);
    const double seconds = speed * looking_time > 2 * voxel_size() ? 2 * voxel_size() / speed : looking_time;
    const Vec3& at = agent.view.position;
    const Ground ground(*state_);
    std::optional<double> height = ground.height_at((at + level * seconds) / voxel_size());
    if (!height) height = ground.height_at(at / voxel_size());
    const double climb = height ? (*height * voxel_size() - dot(at, up)) / seconds : 0;
    const Vec3 sloped = level + up * std::clamp(climb, -speed, speed);
    const double braking = 0.8 * std::min(agent.body->acceleration, 1e12);
    const double stopping_time = seconds + speed / (2 * braking);
    if (std::abs(climb) <= 0.02 * speed || clear(at, at + sloped * stopping_time)) return sloped;

    // On stairs the band is itself a narrow staircase. A body that slid along its faces would wedge in a corner, so it
    // makes for a point that it can see, slowly enough to stop there.
    const Vec3 way = step_along(ground, at / voxel_size(), level * (stopping_time / voxel_size())) * voxel_size();
    return way == Vec3{} ? sloped : direction_of(way) * std::min(speed, std::sqrt(braking * length(way)));
}

Vec3 FreeSpace::on_ground(const Vec3& point, AreaMask allowed) const {
    if (!profile_.walk) return point;
    const Endpoint end(*state_, point);
    return end.place && (allowed.empty() || allowed[state_->area_of(end.place->box)] != 0) ? end.point : point;
}

bool FreeSpace::clear(const Vec3& from, const Vec3& to) const {
    return !first_obstruction(state_->cells, from / voxel_size(), to / voxel_size());
}

double FreeSpace::cost(const Travel& travel, std::uint32_t medium, const Vec3& from, const Vec3& to) const {
    if (state_->areas->plain()) return distance(from, to) * travel.multiplier(0);
    return travel.flight_cost(from / voxel_size(), to / voxel_size(), medium) * voxel_size();
}

bool FreeSpace::can_fly(const Agent& agent, const Vec3& from, const Vec3& to) const {
    if (agent.free_box.contains(from) && agent.free_box.contains(to)) return true;
    return clear(from, to) && (state_->areas->plain() || cost(agent, from, to) != Travel::forbidden);
}

bool FreeSpace::can_head_for(const Agent& agent, const Vec3& to) const {
    if (upright(agent) == Vec3{}) return can_fly(agent, agent.view.position, to);
    const Ground ground(*state_);
    const Vec3 goal = to / voxel_size();
    return ground.level_distance(ground.walk(agent.view.position / voxel_size(), goal), goal) == 0;
}

Vec3 FreeSpace::reach(const Agent& agent, const Vec3& from, const Vec3& to) const {
    if (from == to || (agent.free_box.contains(from) && agent.free_box.contains(to))) return to;
    const double spare = 0.25 * voxel_size() / distance(from, to);
    const std::optional<double> hit = first_obstruction(state_->cells, from / voxel_size(), to / voxel_size());
    double share = hit ? *hit - spare : 1;
    if (!state_->areas->plain()) {
        const std::uint32_t medium = medium_at(from);
        const auto allowed = [&](double part) {
            return cost(travel_of(agent), medium, from, lerp(from, to, part + spare)) != Travel::forbidden;
        };
        while (share > 0 && !allowed(share)) share = share * 0.75 - spare;
    }
    if (share <= 0) return from;
    return share == 1 ? to : lerp(from, to, share);
}

void FreeSpace::find_free_box(Agent& agent) const {
    if (agent.free_box.contains(agent.view.position)) return;
    agent.free_box = {};
    const std::optional<BoxRef> box = state_->cells.core_box_at(voxel_at(agent.view.position / voxel_size()));
    if (!box) return;
    const AreaId area = state_->area_of(*box);
    if (travel_of(agent).medium_of(area) != agent.medium || travel_of(agent).multiplier(area) == Travel::forbidden)
        return;
    const Bounds free_box = bounds_of(state_->cells[box->slot].box(box->box)).grown(-inset);
    agent.free_box = {free_box.min * voxel_size(), free_box.max * voxel_size()};
}

std::optional<Vec3> FreeSpace::as_free(const Vec3& point, AreaMask allowed) const {
    const std::optional<Place> place = locate(*state_, point);
    if (!place || allowed[state_->area_of(place->box)] == 0) return std::nullopt;
    // A point exactly on the face of a blocked voxel is moved off it, because no line from there would be clear.
    return place->at == point / voxel_size() ? point : place->at * voxel_size();
}

std::optional<Vec3> FreeSpace::snap(const Vec3& point, std::optional<double> distance, AreaMask allowed) {
    const std::optional<Snap> moved = snapper_.snap(*state_, point, distance, allowed);
    return moved ? std::optional(on_ground(moved->place.at * voxel_size(), allowed)) : std::nullopt;
}

double FreeSpace::escape_distance(const Vec3& point) const {
    double depth = 0;
    const auto add = [&](const Bounds& around) {
        if (around.contains(point / voxel_size())) depth = std::max(depth, distance(around.min, around.max));
    };
    for (const PlacedObstacle& obstacle : *state_->obstacles) add(bounds_of(obstacle.voxels()));
    for (const AreaHistory::Entry& change : history_.entries()) add(bounds_of(change.box));
    return depth * voxel_size() + default_snap_of(state_->agent);
}

PathStatus FreeSpace::why_not_free(const Vec3& point, PathStatus blocked) const {
    const Whereabouts where = whereabouts(*state_, point);
    if (where == Whereabouts::loaded) return blocked;
    return where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
}

AreaMask FreeSpace::areas_for(const Agent& agent) {
    mask_.clear();
    for (const Area& area : state_->areas->areas()) {
        const bool open = !agent.travel || agent.travel->open_areas()[mask_.size()] != 0;
        // A walker in flight may skim the layer of the ground.
        const bool skims =
            state_->areas->has_ground_layer() && agent.medium == 0 && area.medium == AreaMap::ground_layer_medium;
        mask_.push_back(open && (agent.medium == no_medium || agent.medium == area.medium || skims) ? 1 : 0);
    }
    return mask_;
}

}  // namespace nav::detail
