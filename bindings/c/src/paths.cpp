#include "handles.h"
#include "nav/trajectory.h"
#include "values.h"

namespace nav::c {
namespace {

/// A plain path is held as a trajectory with no manoeuvres.
struct PathObject : Object {
    using Handle = LibnavPath;
    static constexpr const char* type = "LibnavPath";

    [[nodiscard]] LibnavPathInfo info() const {
        const Path& path = flight.path;
        return {to_c(flight.status), path.points.size(), path.transitions.size(),
                path.length,         path.cost,          flight.duration};
    }

    Trajectory flight;
};

std::shared_ptr<PathObject> with_trajectory(LibnavPath path, double time) {
    auto object = object_of<PathObject>(path);
    if (object->flight.manoeuvres.empty()) refuse(NAV_INVALID_ARGUMENT, "the path holds no trajectory");
    if (std::isnan(time)) refuse(NAV_INVALID_ARGUMENT, "'time' is not a number");
    return object;
}

LibnavFlightOptions default_flight_options() {
    const TrajectoryOptions usual;
    return {.speed = usual.body.speed,
            .acceleration = usual.body.acceleration,
            .climb = usual.body.climb,
            .flight_budget = usual.flight_budget};
}

}  // namespace
}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_query_create(LibnavWorld world, const char* agent, LibnavQuery* query) {
    return guarded(__func__, [&] {
        LibnavQuery& made = required(query, "query");
        auto object = std::make_shared<QueryObject>(object_of<WorldObject>(world), text_of(agent));
        // An unknown agent fails now, and not at the first search.
        static_cast<void>(object->snapshot());
        made = {add_object(std::move(object))};
    });
}

LibnavResult nav_path_create(LibnavPath* path) {
    return guarded(__func__, [&] {
        LibnavPath& made = required(path, "path");
        made = make_handle<PathObject>();
    });
}

LibnavResult nav_find_path(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* to, LibnavFilter filter,
                           LibnavPath path, LibnavPathInfo* info) {
    return guarded(__func__, [&] {
        LibnavPathInfo& answer = required(info, "info");
        const auto asker = object_of<QueryObject>(query);
        const auto into = object_of<PathObject>(path);
        nav::Path found = unwrap(asker->paths.find_path(asker->snapshot(), from_c(from, "from"), from_c(to, "to"),
                                                        filter_of(filter)->options));
        into->flight = {found.status, std::move(found)};
        answer = into->info();
    });
}

LibnavResult nav_default_flight_options(LibnavFlightOptions* options) {
    return give_defaults(__func__, options, default_flight_options());
}

LibnavResult nav_find_trajectory(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* to,
                                 const LibnavFlightOptions* options, LibnavFilter filter, LibnavPath path,
                                 LibnavPathInfo* info) {
    return guarded(__func__, [&] {
        LibnavPathInfo& answer = required(info, "info");
        const auto asker = object_of<QueryObject>(query);
        const auto into = object_of<PathObject>(path);
        const LibnavFlightOptions given = options_of(options, default_flight_options());
        const nav::TrajectoryOptions limits{
            .body = {given.speed, given.acceleration, given.min_speed, given.turn_radius, given.climb},
            .velocity = from_c(given.velocity),
            .flight_budget = given.flight_budget,
            .path = filter_of(filter)->options};
        into->flight = unwrap(
            nav::find_trajectory(asker->paths, asker->snapshot(), from_c(from, "from"), from_c(to, "to"), limits));
        answer = into->info();
    });
}

LibnavResult nav_path_points(LibnavPath path, LibnavVec3* points, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        ListWriter list(points, capacity, count);
        for (const nav::Vec3& point : object->flight.path.points) list.add(to_c(point));
        list.finish();
    });
}

LibnavResult nav_path_transitions(LibnavPath path, LibnavTransition* transitions, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        ListWriter list(transitions, capacity, count);
        const std::vector<nav::PathTransition>& steps = object->flight.path.transitions;
        const std::vector<double>& times = object->flight.transition_times;
        for (std::size_t i = 0; i < steps.size(); ++i)
            list.add(to_c(steps[i], steps[i].point, i < times.size() ? times[i] : 0));
        list.finish();
    });
}

LibnavResult nav_path_position(LibnavPath path, double along, LibnavVec3* position) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        if (object->flight.path.points.empty()) refuse(NAV_INVALID_ARGUMENT, "the path has no points");
        if (std::isnan(along)) refuse(NAV_INVALID_ARGUMENT, "'along' is not a number");
        required(position, "position") = to_c(object->flight.path.position_at(along));
    });
}

LibnavResult nav_path_motion(LibnavPath path, double time, LibnavVec3* position, LibnavVec3* velocity) {
    return guarded(__func__, [&] {
        const nav::Motion motion = with_trajectory(path, time)->flight.at(time);
        required(position, "position") = to_c(motion.position);
        required(velocity, "velocity") = to_c(motion.velocity);
    });
}

LibnavResult nav_path_stale(LibnavPath path, LibnavQuery query, size_t first_point, bool* stale) {
    return guarded(__func__, [&] {
        const nav::Snapshot now = object_of<QueryObject>(query)->snapshot();
        required(stale, "stale") = object_of<PathObject>(path)->flight.path.stale(now, first_point);
    });
}

LibnavResult nav_trajectory_stale(LibnavPath path, LibnavQuery query, double time, bool* stale) {
    return guarded(__func__, [&] {
        const nav::Snapshot now = object_of<QueryObject>(query)->snapshot();
        required(stale, "stale") = with_trajectory(path, time)->flight.stale(now, time);
    });
}
