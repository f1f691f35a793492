#include "entities/candidates.h"

#include "core/profile.h"

namespace nav::detail {

void Candidates::begin(const Travel& travel, std::optional<double> snap) {
    travel_ = &travel;
    snap_ = snap;
    slack_ = snap_past(travel.world().entities->greatest_extent());
}

/// An entity's own obstacle must not use up the distance that it may be snapped, even when that is 0.
double Candidates::snap_past(double extent) const {
    const AgentProfile& agent = travel_->world().agent;
    return extent + agent.voxel_size + std::max(snap_.value_or(0), 2 * reach_of(agent));
}

std::optional<Candidate> Candidates::place(const Entity& entity) {
    const WorldState& world = travel_->world();
    if (const auto free = locate(world, entity.at)) {
        if (travel_->rate(world.area_of(free->box)) == Travel::forbidden) return std::nullopt;
        return Candidate{&entity, *free, entity.at};
    }
    if (whereabouts(world, entity.at) != Whereabouts::loaded) return std::nullopt;
    const std::optional<double> distance = entity.obstacle ? snap_past(obstacle_extent(entity)) : snap_;
    const auto snap = snapper_.snap(world, entity.at, distance, travel_->open_areas());
    if (!snap) return std::nullopt;
    return Candidate{&entity, snap->place, snap->place.at * world.agent.voxel_size, snap->unchecked};
}

void Candidates::start_from(const Place& start) {
    from_ = start.at * travel_->world().agent.voxel_size;
    reach_.flood(*travel_, start.box);
    admitted_.clear();
    // Erasing, unlike clearing, takes no longer for the buckets that an earlier query left.
    numbers_.erase(numbers_.begin(), numbers_.end());
}

std::optional<std::uint32_t> Candidates::admit(const Entity& entity) {
    const auto [known, is_new] = numbers_.try_emplace(entity.id);
    if (!is_new) return known->second;
    const auto candidate = place(entity);
    if (candidate && reach_.contains(travel_->world().component_of(candidate->place.box))) {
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
