#include "nav/flow_field.h"

#include <atomic>
#include <mutex>

#include "base/failure.h"
#include "base/shared_mutex.h"
#include "format/path_settings.h"
#include "query/flow/corridor.h"
#include "query/flow/sampling.h"
#include "query/flow/wavefront.h"
#include "query/graph/endpoint.h"

namespace nav {
namespace detail {

struct FlowGoal : Endpoint {
    FlowGoal(const Travel& travel, const Vec3& wanted, std::optional<double> snap) : Endpoint(travel.world(), wanted) {
        Snapper snapper;
        if (!settle(travel.world(), snapper, snap, travel.open_areas()))
            status = status_without_place(where, PathStatus::goal_blocked);
    }

    PathStatus status = PathStatus::found;
};

struct SharedFlow {
    static constexpr std::uint64_t no_revision = std::numeric_limits<std::uint64_t>::max();

    SharedFlow(Snapshot snapshot, const Vec3& goal_wanted, FlowOptions flow_options)
        : wanted(goal_wanted),
          options(std::move(flow_options)),
          identity(Access::state(snapshot).identity),
          world(std::move(snapshot)),
          travel(travel_in(world)),
          goal(travel, wanted, options.snap),
          front(travel),
          fresh_at(world.revision()) {
        if (goal.status != PathStatus::found) return;
        reach.flood(travel, goal.place->box, SearchDirection::backwards);
        front.begin(*goal.place, find_corridor(world, goal.point, options));
        bytes = front.heap_bytes();
    }

    [[nodiscard]] Travel travel_in(const Snapshot& snapshot) const {
        Travel made;
        made.begin(Access::state(snapshot), options.traveller);
        return made;
    }

    /// Returns `found` when a route leads from the point to the goal, whether or not the field has grown that far.
    PathStatus place_start(const Vec3& point, Place& place) const {
        if (goal.status != PathStatus::found) return goal.status;
        if (!is_finite(point)) return PathStatus::outside;
        const WorldState& state = travel.world();
        const std::optional<Place> own = locate(state, point);
        if (!own) return status_without_place(whereabouts(state, point));
        const BackwardGraph graph(travel);
        place = {own->box, well_within(graph.shape(own->box), own->at)};
        if (front.labels().first_of(place.box) != no_label) return PathStatus::found;
        if (!graph.admits(graph.area_of(place.box))) return PathStatus::start_blocked;
        return reach.contains(state.component_of(place.box)) ? PathStatus::found : PathStatus::unreachable;
    }

    /// Grows the field until the sample at `point` is final, and subtracts the work from `left`.
    void cover(const Vec3& point, std::uint64_t& left) {
        Place place;
        if (place_start(point, place) != PathStatus::found) return;
        const FlowLabels& labels = front.labels();
        double cost = labels.best(place.box, place.at).cost;
        for (; left > 0 && cost > front.frontier(); --left) {
            const LabelId next = labels.size();
            front.step();
            if (labels.size() > next && labels[next].box == place.box) {
                cost = std::min(cost, labels.estimate(labels[next], place.at));
            }
        }
    }

    /// Returns whether the field is valid in another snapshot. If it is, and that snapshot is newer, the field moves to
    /// it.
    bool follow(const Snapshot& other) {
        Travel next = travel_in(other);
        if (!front.holds_for(next)) return false;
        const Result<FlowGoal> same = guarded([&] { return FlowGoal(next, wanted, options.snap); });
        if (!same || same->status != goal.status || same->point != goal.point) return false;
        if (goal.status == PathStatus::found) {
            const auto corridor = guarded([&] { return find_corridor(other, goal.point, options); });
            if (!corridor || *corridor != front.corridor()) return false;
        }
        if (other.revision() < world.revision()) return true;
        world = other;
        travel = std::move(next);
        if (goal.status == PathStatus::found) reach.flood(travel, goal.place->box, SearchDirection::backwards);
        front.rebind_links();
        return true;
    }

    const Vec3 wanted;
    const FlowOptions options;
    const std::shared_ptr<const void> identity;

    mutable SharedMutex mutex;
    Snapshot world;
    Travel travel;
    const FlowGoal goal;
    Reach reach;
    Wavefront front;

    /// The revision of `world`, and the last one that was found to differ.
    std::atomic<std::uint64_t> fresh_at;
    std::atomic<std::uint64_t> stale_at = no_revision;
    std::atomic<std::size_t> bytes = 0;
};

}  // namespace detail

Result<FlowField> FlowField::create(const Snapshot& world, const Vec3& goal, const FlowOptions& options) {
    return detail::guarded([&] {
        if (!detail::is_finite(goal)) detail::fail_argument("the goal of a flow field must be finite");
        detail::validate(PathOptions{.snap = options.snap});
        return FlowField(std::make_shared<detail::SharedFlow>(world, goal, options));
    });
}

PathStatus FlowField::status() const {
    return shared_->goal.status;
}

Vec3 FlowField::goal() const {
    return shared_->goal.point;
}

bool FlowField::snap_unchecked() const {
    return shared_->goal.unchecked;
}

std::uint64_t FlowField::grow(std::uint64_t budget, std::span<const Vec3> until) {
    detail::SharedFlow& flow = *shared_;
    const std::unique_lock lock(flow.mutex);
    const std::uint64_t allowed = budget == 0 ? std::numeric_limits<std::uint64_t>::max() : budget;
    std::uint64_t left = allowed;
    for (; until.empty() && left > 0 && !flow.front.complete(); --left) flow.front.step();
    for (std::size_t i = 0; i < until.size() && left > 0 && !flow.front.complete(); ++i) flow.cover(until[i], left);
    flow.bytes = flow.front.heap_bytes();
    return allowed - left;
}

bool FlowField::complete() const {
    const std::shared_lock lock(shared_->mutex);
    return shared_->front.complete();
}

FlowSample FlowField::sample(const Vec3& point) const {
    const detail::SharedFlow& flow = *shared_;
    const std::shared_lock lock(flow.mutex);
    detail::Place place;
    const PathStatus status = flow.place_start(point, place);
    if (status != PathStatus::found) return {.status = status};
    const detail::FlowLabels::Choice choice = flow.front.labels().best(place.box, place.at);
    if (choice.cost > flow.front.frontier()) return {.status = PathStatus::over_budget};
    if (choice.label == detail::no_label && !flow.front.corridor().empty()) return {.status = PathStatus::over_budget};
    // The point is connected to the goal, so it lacks a label only if a chunk's boxes contradict its regions.
    if (choice.label == detail::no_label) return {.status = PathStatus::unreachable};
    return detail::sample_at(flow.travel, flow.front.labels(), point, place, choice, flow.goal.point);
}

bool FlowField::stale(const Snapshot& world) {
    detail::SharedFlow& flow = *shared_;
    const detail::WorldState& state = detail::Access::state(world);
    if (state.identity != flow.identity) return true;
    if (state.revision == flow.fresh_at) return false;
    if (state.revision == flow.stale_at) return true;
    const std::unique_lock lock(flow.mutex);
    if (state.revision == flow.fresh_at) return false;
    const bool holds = flow.follow(world);
    flow.fresh_at = flow.world.revision();
    if (!holds) flow.stale_at = state.revision;
    return !holds;
}

std::size_t FlowField::heap_bytes() const {
    return sizeof(detail::SharedFlow) + shared_->bytes;
}

}  // namespace nav
