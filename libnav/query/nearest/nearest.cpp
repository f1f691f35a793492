#include "base/failure.h"
#include "base/stopwatch.h"
#include "query/graph/draping.h"
#include "query/graph/endpoint.h"
#include "query/nearest/cost_search.h"
#include "query/nearest/region_order.h"
#include "query/path/post_processing.h"

namespace nav::detail {

/// One query for entities, from its start to its answer. It keeps its scratch memory between queries.
class NearestJob {
public:
    Nearest run(const Snapshot& snapshot, const Vec3& from, const NearestOptions& options) {
        if (options.count == 0) fail_argument("the count of entities to find must be at least 1");
        if (options.max_cost && !(*options.max_cost >= 0)) fail_argument("the limit on cost must be 0 or more");
        const std::optional<Place> start = begin(Access::state(snapshot), from, options.path);
        sees_.begin(travel_.world(), path_options_.sight, answer_.stats);
        if (!start) return std::move(answer_);

        task_ = {&options, &path_options_, &travel_, *start, &candidates_, &sees_, &answer_.stats};
        const bool complete =
            options.order == NearestOrder::cost ? find_by_cost(snapshot, from) : find_by_region(snapshot, from);
        answer_.status = answer_.entities.empty() ? PathStatus::unreachable : PathStatus::found;
        if (!complete) answer_.status = PathStatus::over_budget;
        return std::move(answer_);
    }

    std::optional<Vec3> approach(const WorldState& world, const Vec3& from, EntityId id, const PathOptions& options) {
        const std::optional<Place> start = begin(world, from, options);
        const Entity* entity = world.entities->find(id);
        const auto number = start && entity != nullptr ? candidates_.admit(*entity) : std::nullopt;
        return number ? std::optional(candidates_[*number].approach) : std::nullopt;
    }

private:
    /// Returns the place of the start, or else sets the status.
    std::optional<Place> begin(const WorldState& world, const Vec3& from, const PathOptions& options) {
        path_options_ = options;
        forced_ = begin_query(world, from, path_options_, travel_);
        Endpoint start(world, from);
        if (start.settle(world, snapper_, path_options_.snap, travel_.start_areas()))
            candidates_.begin(travel_, path_options_.snap, *start.place);
        from_ = start.point;
        answer_ = {
            .status = status_without_place(start.where), .start_moved = start.moved, .snap_unchecked = start.unchecked};
        return start.place;
    }

    FoundEntity& add_entity(const Candidate& candidate) {
        answer_.snap_unchecked = answer_.snap_unchecked || candidate.snap_unchecked;
        const double straight = distance(from_, candidate.approach);
        return answer_.entities.emplace_back(FoundEntity{candidate.entity, candidate.approach, straight, straight});
    }

    bool find_by_cost(const Snapshot& world, const Vec3& from) {
        const bool start_unchecked = answer_.snap_unchecked;
        const bool complete = by_cost_.run(task_);
        for (const auto& [cost, id, number] : by_cost_.found()) {
            const Candidate& candidate = candidates_[number];
            FoundEntity& found = add_entity(candidate);
            publish(travel_, by_cost_.route_to(number), from_, candidate.approach, draper_, measured_);
            found.length = measured_.length;
            found.cost = measured_.cost;
            if (!task_.options->with_paths) continue;
            found.path = path_along(by_cost_.route_to(number), candidate);
            found.path.snap_unchecked = start_unchecked || candidate.snap_unchecked;
        }
        rank();
        if (complete) review_finalists(world, from);
        return complete;
    }

    void rank() {
        std::vector<FoundEntity>& entities = answer_.entities;
        std::ranges::sort(entities, {},
                          [](const FoundEntity& found) { return std::pair(found.cost, found.entity->id); });
        if (entities.size() > task_.options->count) entities.pop_back();
    }

    /// The search enters each box once for all its targets, so it may pass an obstacle on the longer side for one of
    /// them. A route that is close to deciding the answer, and is far from straight, gets a search of its own.
    void review_finalists(const Snapshot& world, const Vec3& from) {
        constexpr double close = 1.2;
        constexpr double least_detour = 1.04;
        const double scale = world.agent().voxel_size;
        const std::span<const CostSearch::Attempt> attempts = by_cost_.attempts();
        for (std::uint32_t number = 0; number < attempts.size() && !task_.out_of_budget(); ++number) {
            const double limit = answer_.entities.size() == task_.options->count
                                     ? answer_.entities.back().cost
                                     : task_.options->max_cost.value_or(Bounds::infinity);
            const double cost = attempts[number].cost * scale;
            const double to_beat = std::min(cost, limit);
            if (cost == Bounds::infinity || cost > close * limit) continue;
            if (attempts[number].bound * scale * least_detour < to_beat)
                review(world, from, candidates_[number], to_beat);
        }
    }

    void review(const Snapshot& world, const Vec3& from, const Candidate& candidate, double to_beat) {
        PathOptions options = path_options_;
        options.algorithm = Algorithm::portal;
        options.smooth = 0;
        options.altitude.reset();
        options.prefer_clearance = 0;
        if (options.budget != 0) options.budget -= answer_.stats.expanded;
        const Path path = unwrap(paths_.find_path(world, from, candidate.approach, options));
        add_counts(answer_.stats, path.stats);
        if (path.status != PathStatus::found || path.cost >= to_beat) return;

        std::erase_if(answer_.entities, [&](const FoundEntity& found) { return found.entity == candidate.entity; });
        FoundEntity& found = add_entity(candidate);
        found.length = path.length;
        found.cost = path.cost;
        if (task_.options->with_paths) {
            options.smooth = path_options_.smooth;
            options.altitude = path_options_.altitude;
            options.prefer_clearance = path_options_.prefer_clearance;
            const bool reshapes = options.smooth >= 2 || has_preferences(options);
            found.path = reshapes ? unwrap(paths_.find_path(world, from, candidate.approach, options)) : path;
            found.path.goal_moved = distance(candidate.entity->at, candidate.approach);
            found.path.snap_unchecked = path.snap_unchecked || candidate.snap_unchecked;
        }
        rank();
    }

    Path path_along(Route route, const Candidate& candidate) {
        post_processor_.apply(travel_, sees_, path_options_, route);
        Path path;
        publish(travel_, route, from_, candidate.approach, draper_, path);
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
    /// The start after snapping, in world units.
    Vec3 from_;
    Nearest answer_;
    Draper draper_;
    Path measured_;

    Travel travel_;
    SightTest sees_;
    Snapper snapper_;
    Candidates candidates_;
    CostSearch by_cost_;
    RegionOrder by_region_;
    PostProcessor post_processor_;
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

Result<std::optional<Vec3>> EntityQuery::approach(const Snapshot& world, const Vec3& from, EntityId id,
                                                  const PathOptions& options) {
    return detail::guarded([&] { return job_->approach(detail::Access::state(world), from, id, options); });
}

}  // namespace nav
