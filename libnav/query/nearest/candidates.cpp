#include "query/nearest/candidates.h"

#include "voxel/profile.h"

namespace nav::detail {

void Candidates::begin(const Travel& travel, std::optional<double> snap, const Place& start) {
    travel_ = &travel;
    snap_ = snap;
    slack_ = snap_past(travel.world().entities->usual_extent());
    from_ = start.at * travel_->world().agent.voxel_size;
    reach_.flood(*travel_, start.box);
    admitted_.clear();
    // Erasing, unlike clearing, takes no longer for the buckets that an earlier query left.
    numbers_.erase(numbers_.begin(), numbers_.end());
}

/// An entity's own obstacle must not use up the distance that it may be snapped, even when that is 0.
double Candidates::snap_past(double extent) const {
    const AgentProfile& agent = travel_->world().agent;
    return extent + agent.voxel_size + std::max(snap_.value_or(0), 2 * reach_of(agent));
}

/// The same for every traveller, or one that may not enter water would reach a sunken entity from above the surface.
std::optional<Candidate> Candidates::place(const Entity& entity) {
    const WorldState& world = travel_->world();
    if (const auto free = locate(world, entity.at)) return Candidate{&entity, *free, entity.at};
    if (whereabouts(world, entity.at) != Whereabouts::loaded) return std::nullopt;
    const std::optional<double> distance = entity.obstacle ? snap_past(obstacle_extent(entity)) : snap_;
    const auto snap = snapper_.snap(world, entity.at, distance);
    if (!snap) return std::nullopt;
    return Candidate{&entity, snap->place, snap->place.at * world.agent.voxel_size, snap->unchecked};
}

/// A door is as near to the room on one side as to the other, and only the lattice says otherwise.
std::optional<Candidate> Candidates::other_side(const Candidate& nearest) {
    const Entity& entity = *nearest.entity;
    if (!entity.obstacle || nearest.approach == entity.at) return std::nullopt;
    const WorldState& world = travel_->world();
    const double within =
        std::min(distance(entity.at, nearest.approach) + world.agent.voxel_size, snap_past(obstacle_extent(entity)));
    const auto snap = snapper_.snap(world, entity.at, within, travel_->open_areas(),
                                    [this](const BoxRef& box) { return reaches(box); });
    // Without triangles, the other side of a wall would do as well.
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
