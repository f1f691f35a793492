#include "core/failure.h"
#include "core/stopwatch.h"
#include "entities/cost_search.h"
#include "entities/region_order.h"
#include "search/forced_filter.h"
#include "search/spatial/query_start.h"

namespace nav::detail {

/// One query for entities, from its start to its answer. It keeps its scratch memory between queries.
class NearestJob {
public:
    Nearest run(const Snapshot& snapshot, const Vec3& from, const NearestOptions& options) {
        const WorldState& world = Access::state(snapshot);
        if (!is_finite(from)) fail("the start must be finite");
        if (options.count == 0) fail("the count of entities to find must be at least 1");
        if (options.max_cost && !(*options.max_cost >= 0)) fail("the limit on cost must be 0 or more");
        path_options_ = options.path;
        validate(path_options_);
        forced_ = filter_forced_at(world, from);
        if (forced_ != nullptr) forced_->apply_to(path_options_);
        travel_.begin(world, path_options_.traveller);
        answer_ = {};
        sees_.begin(world, path_options_.sight, answer_.stats);
        const std::optional<Place> start = settle_start(from);
        if (!start) return std::move(answer_);

        candidates_.begin(travel_, path_options_.snap);
        candidates_.start_from(*start);
        task_ = {&options, &path_options_, &travel_, *start, &candidates_, &sees_, &answer_.stats};
        const bool complete = options.order == NearestOrder::cost ? find_by_cost() : find_by_region(snapshot, from);
        answer_.status = answer_.entities.empty() ? PathStatus::unreachable : PathStatus::found;
        if (!complete) answer_.status = PathStatus::over_budget;
        return std::move(answer_);
    }

    std::optional<Vec3> approach(const WorldState& world, EntityId id, const PathOptions& options) {
        validate(options);
        const Entity* entity = world.entities->find(id);
        if (entity == nullptr) return std::nullopt;
        travel_.begin(world, options.traveller);
        candidates_.begin(travel_, options.snap);
        const auto candidate = candidates_.place(*entity);
        return candidate ? std::optional(candidate->approach) : std::nullopt;
    }

private:
    /// Sets the status when there is no place.
    std::optional<Place> settle_start(const Vec3& from) {
        const WorldState& world = travel_.world();
        from_ = from;
        const std::optional<Place> free = locate(world, from);
        if (free && travel_.start_areas()[world.area_of(free->box)] != 0) return free;
        const Whereabouts where = free ? Whereabouts::loaded : whereabouts(world, from);
        answer_.status = status_of_start(where);
        if (where != Whereabouts::loaded) return std::nullopt;
        const auto snap = snapper_.snap(world, from, path_options_.snap, travel_.start_areas());
        if (!snap) return std::nullopt;
        from_ = snap->place.at * world.agent.voxel_size;
        answer_.start_moved = distance(from, from_);
        answer_.snap_unchecked = snap->unchecked;
        return snap->place;
    }

    FoundEntity& add_entity(const Candidate& candidate) {
        answer_.snap_unchecked = answer_.snap_unchecked || candidate.snap_unchecked;
        const double straight = distance(from_, candidate.approach);
        return answer_.entities.emplace_back(FoundEntity{candidate.entity, candidate.approach, straight, straight});
    }

    bool find_by_cost() {
        const bool start_unchecked = answer_.snap_unchecked;
        const bool complete = by_cost_.run(task_);
        for (const auto& [cost, id, number] : by_cost_.found()) {
            const Candidate& candidate = candidates_[number];
            FoundEntity& found = add_entity(candidate);
            publish(travel_, by_cost_.route_to(number), from_, candidate.approach, measured_);
            found.length = measured_.length;
            found.cost = measured_.cost;
            if (!task_.options->with_paths) continue;
            found.path = path_along(by_cost_.route_to(number), candidate);
            found.path.snap_unchecked = start_unchecked || candidate.snap_unchecked;
        }
        // Costs in world units round otherwise than those that the search ranked.
        std::ranges::sort(answer_.entities, {},
                          [](const FoundEntity& found) { return std::pair(found.cost, found.entity->id); });
        return complete;
    }

    Path path_along(Route route, const Candidate& candidate) {
        builder_.finish(travel_, sees_, path_options_, route);
        Path path;
        publish(travel_, route, from_, candidate.approach, path);
        path.status = PathStatus::found;
        path.start_moved = answer_.start_moved;
        path.goal_moved = distance(candidate.entity->at, candidate.approach);
        path.forced_filter = forced_ != nullptr ? forced_->name : "";
        path.sight = path_options_.sight;
        path.stats = answer_.stats;
        return path;
    }

    bool find_by_region(const Snapshot& world, const Vec3& from) {
        bool complete = by_region_.run(task_);
        for (const std::uint32_t number : by_region_.found()) {
            FoundEntity& found = add_entity(candidates_[number]);
            if (!task_.options->with_paths) continue;
            found.path = unwrap(paths_.find_path(world, from, found.approach, task_.options->path));
            found.path.goal_moved = distance(found.entity->at, found.approach);
            complete = complete && found.path.status == PathStatus::found;
            if (found.path.status != PathStatus::found) continue;
            found.length = found.path.length;
            found.cost = found.path.cost;
        }
        return complete;
    }

    NearestTask task_;
    PathOptions path_options_;
    const Filter* forced_ = nullptr;
    /// In world units, after snapping.
    Vec3 from_;
    Nearest answer_;
    Path measured_;

    Travel travel_;
    SightTest sees_;
    Snapper snapper_;
    Candidates candidates_;
    CostSearch by_cost_;
    RegionOrder by_region_;
    RouteBuilder builder_;
    Query paths_;
};

}  // namespace nav::detail

namespace nav {

EntityQuery::EntityQuery() : job_(std::make_unique<detail::NearestJob>()) {}
EntityQuery::EntityQuery(EntityQuery&& other) noexcept = default;
EntityQuery& EntityQuery::operator=(EntityQuery&& other) noexcept = default;
EntityQuery::~EntityQuery() = default;

Result<Nearest> EntityQuery::nearest(const Snapshot& world, const Vec3& from, const NearestOptions& options) {
    return detail::guarded([&] {
        const detail::Stopwatch watch;
        Nearest answer = job_->run(world, from, options);
        answer.stats.seconds = watch.seconds();
        return answer;
    });
}

Result<std::optional<Vec3>> EntityQuery::approach(const Snapshot& world, EntityId id, const PathOptions& options) {
    return detail::guarded([&] { return job_->approach(detail::Access::state(world), id, options); });
}

}  // namespace nav
