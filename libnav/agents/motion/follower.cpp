#include "nav/follower.h"

#include "base/failure.h"
#include "geometry/distance.h"
#include "nav/entities.h"
#include "nav/spatial.h"
#include "world/graph/world_state.h"

namespace nav {
namespace {

void validate_following(const FollowerOptions& options, double seconds) {
    for (const auto& [name, value] : {std::pair{"time", seconds},
                                      {"speed", options.speed},
                                      {"arrival distance", options.arrival_distance},
                                      {"replan distance", options.replan_distance.value_or(0)}}) {
        if (!std::isfinite(value) || value < 0)
            detail::fail_argument("a follower's {} must be finite and 0 or more, not {}", name, value);
    }
}

std::optional<Vec3> followed_point(const Snapshot& world, const Target& target) {
    if (const auto* point = std::get_if<Vec3>(&target)) return *point;
    const auto& [id, offset] = std::get<EntityTarget>(target);
    const Entity* entity = find_entity(world, id);
    return entity == nullptr ? std::nullopt : std::optional(entity->at + offset);
}

/// Projects a point that is outside the volumes. A search snaps blocked ends by itself, but not these.
Vec3 within_volumes(const Snapshot& world, const Vec3& point, double snap) {
    if (detail::unwrap(locate(world, point)).status != PathStatus::outside) return point;
    const Projection projected = detail::unwrap(project(world, point, snap));
    return projected.status == PathStatus::found ? projected.point : point;
}

std::vector<Vec3> stopping_short(const Path& path, double by) {
    std::vector<Vec3> points = path.points;
    const std::size_t kept = path.transitions.empty() ? 1 : path.transitions.back().point + 2;
    while (by > 0 && points.size() > kept) {
        const Vec3 before = points[points.size() - 2];
        const double last = distance(before, points.back());
        if (last > by) {
            points.back() = detail::lerp(points.back(), before, by / last);
        } else {
            points.pop_back();
        }
        by -= last;
    }
    return points;
}

/// Updates a named start medium. The traveller may always use the medium that it started in, so that one is kept.
void enter_medium(Traveller& traveller, const std::string& medium) {
    if (traveller.medium.empty()) return;
    if (!traveller.mediums.empty() && std::ranges::count(traveller.mediums, traveller.medium) == 0)
        traveller.mediums.push_back(traveller.medium);
    traveller.medium = medium;
}

}  // namespace

Follower::Follower(const Vec3& position, FollowerOptions options)
    : options_(std::move(options)), centre_(position + options_.offset) {}

void Follower::place(const Vec3& position) {
    centre_ = position + options_.offset;
    forget_path();
}

Result<Vec3> Follower::advance(const Snapshot& world, Query& query, double seconds) {
    return detail::guarded([&] {
        validate_following(options_, seconds);
        const std::optional<Vec3> goal = target_ ? followed_point(world, *target_) : std::nullopt;
        if (!goal) {
            forget_path();
        } else if (must_plan(world, *goal)) {
            plan(world, query, *goal);
        }
        revision_ = world.revision();
        fly(options_.speed * seconds);
        return position();
    });
}

void Follower::forget_path() {
    path_ = {};
    planned_goal_.reset();
    waypoints_.clear();
    next_ = 0;
}

bool Follower::must_plan(const Snapshot& world, const Vec3& goal) const {
    if (!planned_goal_ || !detail::is_finite(goal)) return true;
    if (distance(goal, *planned_goal_) > options_.replan_distance.value_or(world.agent().voxel_size)) return true;
    // Plan on from the end of a partial path, unless it led nowhere and would only be found again.
    if (path_.status == PathStatus::partial && next_ == waypoints_.size() && waypoints_.front() != waypoints_.back())
        return true;
    if (!detail::same_world(path_.found_in, detail::Access::state(world).identity)) return true;
    if (world.revision() == revision_) return false;
    // Whatever blocked an end of the path may have gone.
    if (path_.goal_moved > 0 || next_ == 0) return true;
    return path_.stale(world, std::min(next_, path_.points.size() - 1) - 1);
}

void Follower::plan(const Snapshot& world, Query& query, const Vec3& goal) {
    PathOptions options = options_.path;
    if (!options.snap && detail::is_finite(centre_) && detail::is_finite(goal)) {
        Bounds all = world.bounds();
        all.add(centre_);
        all.add(goal);
        options.snap = distance(all.min, all.max);
    }
    path_ = detail::unwrap(query.find_path(world, centre_, goal, options));
    if (path_.status == PathStatus::outside) {
        const double snap = options.snap.value_or(0);
        path_ = detail::unwrap(
            query.find_path(world, within_volumes(world, centre_, snap), within_volumes(world, goal, snap), options));
    }
    planned_goal_ = goal;
    waypoints_ = stopping_short(path_, path_.status == PathStatus::found ? options_.arrival_distance : 0);
    next_ = 0;
}

void Follower::fly(double length) {
    for (; next_ < waypoints_.size(); ++next_) {
        const auto step = std::ranges::find_if(path_.transitions,
                                               [&](const PathTransition& each) { return each.point + 1 == next_; });
        const double gap = distance(centre_, waypoints_[next_]);
        if (step != path_.transitions.end()) {
            enter_medium(options_.path.traveller, step->to_medium);
        } else if (gap > length) {
            centre_ = detail::lerp(centre_, waypoints_[next_], length / gap);
            return;
        } else {
            length -= gap;
        }
        centre_ = waypoints_[next_];
    }
}

}  // namespace nav
