#pragma once

#include <unordered_map>

#include "query/graph/travel.h"
#include "query/nearest/nearby.h"

namespace nav::detail {

/// An entity, and where to fly to reach it.
struct Candidate {
    const Entity* entity = nullptr;
    Place place;
    /// The same point in world units.
    Vec3 approach;
    bool snap_unchecked = false;
};

/// Finds the approach of each entity that a query meets, once for each. It keeps its memory between queries.
class Candidates {
public:
    /// `travel` must outlive the use. `snap` is as in `PathOptions`.
    void begin(const Travel& travel, std::optional<double> snap, const Place& start);
    /// An approach can be nearer than `Nearby` puts its entity, by at most this many world units.
    [[nodiscard]] double slack() const { return slack_; }

    /// Returns the entity's candidate number, or nothing when it cannot be reached.
    std::optional<std::uint32_t> admit(const Entity& entity);
    const Candidate& operator[](std::uint32_t number) const { return admitted_[number]; }
    /// Counts, up to `most`, the reachable matches within `radius` of the start. It needs no search.
    std::size_t count_reachable(const EntityFilter& filter, double radius, std::size_t most);

private:
    [[nodiscard]] double snap_past(double extent) const;
    [[nodiscard]] bool reaches(const BoxRef& box) const { return reach_.contains(travel_->world().component_of(box)); }
    std::optional<Candidate> place(const Entity& entity);
    std::optional<Candidate> other_side(const Candidate& nearest);

    const Travel* travel_ = nullptr;
    std::optional<double> snap_;
    double slack_ = 0;
    Vec3 from_;
    Reach reach_;
    Snapper snapper_;
    Nearby nearby_;
    std::vector<Candidate> admitted_;
    std::unordered_map<EntityId, std::optional<std::uint32_t>> numbers_;
};

}  // namespace nav::detail
