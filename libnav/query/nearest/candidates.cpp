#include "query/nearest/candidates.h"

#include "query/graph/endpoint.h"
#include "voxel/profile.h"

namespace nav::detail {

void Candidates::begin(const Travel& travel, std::optional<double> snap, const Place& start) {
    travel_ = &travel;
    snap_ = snap;
    slack_ = snap_past(travel.world().entities->usual_extent());
    from_ = start.at * travel_->world().agent.voxel_size;
    reach_.flood(*travel_, start.box);
    admitted_.clear();
    // `clear` would visit every bucket that an earlier, larger query left; `erase` visits only the entries.
    numbers_.erase(numbers_.begin(), numbers_.end());
}

/// An entity's own obstacle must not use up the distance that it may be snapped, even when that is 0.
double Candidates::snap_past(double extent) const {
    const AgentProfile& agent = travel_->world().agent;
    return extent + agent.voxel_size + std::max(snap_.value_or(0), default_snap_of(agent));
}

/// The approach is the same for every traveller. Otherwise one that may not enter water would reach a sunken entity
/// from above the surface.
std::optional<Candidate> Candidates::place(const Entity& entity) {
    const WorldState& world = travel_->world();
    Endpoint end(world, entity.at);
    if (!end.settle(world, snapper_, entity.obstacle ? snap_past(obstacle_extent(entity)) : snap_, {}))
        return std::nullopt;
    return Candidate{&entity, *end.place, end.point, end.unchecked};
}

/// Looks for a reachable approach that is about as near as `nearest`. A door is equally near to the rooms on both
/// sides, and only rounding to voxels favours one.
std::optional<Candidate> Candidates::other_side(const Candidate& nearest) {
    const Entity& entity = *nearest.entity;
    if (!entity.obstacle || nearest.approach == entity.at) return std::nullopt;
    const WorldState& world = travel_->world();
    const double within =
        std::min(distance(entity.at, nearest.approach) + world.agent.voxel_size, snap_past(obstacle_extent(entity)));
    const auto snap = snapper_.snap(world, entity.at, within, travel_->open_areas(),
                                    [this](const BoxRef& box) { return reaches(box); });
    // Without collision triangles, the new approach could be behind a wall.
    if (!snap || snap->unchecked) return std::nullopt;
    return Candidate{&entity, snap->place, snap->place.at * world.agent.voxel_size};
}

std::optional<std::uint32_t> Candidates::admit(const Entity& entity) {
    const auto [known, is_new] = numbers_.try_emplace(entity.id);
    if (!is_new) return known->second;
    std::optional<Candidate> candidate = place(entity);
    if (candidate && !reaches(candidate->place.box)) candidate = other_side(*candidate);
    if (candidate) {
        known->second = static_cast<std::uint32_t>(admitted_.size());
        admitted_.push_back(*candidate);
    }
    return known->second;
}

std::size_t Candidates::count_reachable(const EntityFilter& filter, double radius, std::size_t most) {
    nearby_.begin(*travel_->world().entities, filter, from_);
    std::size_t count = 0;
    while (count < most) {
        const Entity* entity = nearby_.next(radius + slack_);
        if (entity == nullptr) break;
        const auto number = admit(*entity);
        count += number && distance(from_, admitted_[*number].approach) <= radius ? 1 : 0;
    }
    return count;
}

}  // namespace nav::detail
