#include "nav/query.h"

#include "base/enum_name.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "query/path/path_job.h"
#include "query/path/waypoints.h"

namespace nav {

std::string_view to_string(PathStatus status) {
    return detail::enum_name(status, {"found", "partial", "unreachable", "start_blocked", "goal_blocked", "outside",
                                      "not_loaded", "over_budget", "cancelled", "unflyable"});
}

Vec3 Path::position_at(double along) const {
    if (!(along > 0)) return points.front();
    auto step = transitions.begin();
    for (std::size_t i = 1; i < points.size(); ++i) {
        if (step != transitions.end() && step->point + 1 == i) {
            ++step;
            continue;
        }
        const double segment = distance(points[i - 1], points[i]);
        if (along < segment) return detail::lerp(points[i - 1], points[i], along / segment);
        along -= segment;
    }
    return points.back();
}

Query::Query() : job_(std::make_unique<detail::PathJob>()) {}
Query::Query(Query&& other) noexcept = default;
Query& Query::operator=(Query&& other) noexcept = default;
Query::~Query() = default;

Result<Path> Query::find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
    return detail::guarded([&] {
        const detail::Stopwatch watch;
        job_->begin(detail::Access::state(world), from, to, options);
        job_->run();
        Path path = job_->path();
        path.stats.seconds = watch.seconds();
        return path;
    });
}

Result<AbstractPath> Query::find_abstract_path(const Snapshot& world, const Vec3& from, const Vec3& to,
                                               const PathOptions& options) {
    return detail::guarded([&] {
        const detail::Stopwatch watch;
        job_->begin(detail::Access::state(world), from, to, options, nullptr, detail::PathJob::Goal::abstract_path);
        job_->run();
        AbstractPath path = job_->abstract_path();
        path.stats.seconds = watch.seconds();
        return path;
    });
}

Result<Path> Query::refine_leg(const Snapshot& world, const AbstractPath& route, std::size_t leg,
                               const PathOptions& options) {
    if (leg >= route.legs())
        return Error{fmt::format("there is no leg {} in a route of {}", leg, route.legs()),
                     ErrorCode::invalid_argument};
    if (auto step = detail::transition_leg(detail::Access::state(world), route.transitions, leg))
        return std::move(*step);
    return find_path(world, route.waypoints[leg], route.waypoints[leg + 1], detail::options_for_leg(options, leg));
}

}  // namespace nav
