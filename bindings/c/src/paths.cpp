#include "handles.h"
#include "nav/trajectory.h"
#include "values.h"

namespace nav::c {
namespace {

/// A plain path is held as a trajectory with no manoeuvres.
struct PathObject : Object {
    using Handle = NavPath;
    static constexpr const char* type = "NavPath";

    [[nodiscard]] NavPathInfo info() const {
        const Path& path = flight.path;
        return {to_c(flight.status), path.points.size(), path.transitions.size(),
                path.length,         path.cost,          flight.duration};
    }

    Trajectory flight;
};

NavFlightOptions default_flight_options() {
    const TrajectoryOptions usual;
    return {.speed = usual.body.speed,
            .acceleration = usual.body.acceleration,
            .climb = usual.body.climb,
            .flight_budget = usual.flight_budget};
}

}  // namespace
}  // namespace nav::c

using namespace nav::c;

NavResult nav_query_create(NavWorld world, const char* agent, NavQuery* query) {
    return guarded(__func__, [&] {
        NavQuery& made = required(query, "query");
        auto object = std::make_shared<QueryObject>(object_of<WorldObject>(world), text_of(agent));
        // An unknown agent fails now, and not at the first search.
        static_cast<void>(object->snapshot());
        made = {add_object(std::move(object))};
    });
}

NavResult nav_path_create(NavPath* path) {
    return guarded(__func__, [&] {
        NavPath& made = required(path, "path");
        made = make_handle<PathObject>();
    });
}

NavResult nav_find_path(NavQuery query, const NavVec3* from, const NavVec3* to, NavFilter filter, NavPath path,
                        NavPathInfo* info) {
    return guarded(__func__, [&] {
        NavPathInfo& answer = required(info, "info");
        const auto asker = object_of<QueryObject>(query);
        const auto into = object_of<PathObject>(path);
        nav::Path found = unwrap(asker->paths.find_path(asker->snapshot(), from_c(from, "from"), from_c(to, "to"),
                                                        filter_of(filter)->options));
        into->flight = {found.status, std::move(found)};
        answer = into->info();
    });
}

NavResult nav_default_flight_options(NavFlightOptions* options) {
    return give_defaults(__func__, options, default_flight_options());
}

NavResult nav_find_trajectory(NavQuery query, const NavVec3* from, const NavVec3* to, const NavFlightOptions* options,
                              NavFilter filter, NavPath path, NavPathInfo* info) {
    return guarded(__func__, [&] {
        NavPathInfo& answer = required(info, "info");
        const auto asker = object_of<QueryObject>(query);
        const auto into = object_of<PathObject>(path);
        const NavFlightOptions given = options_of(options, default_flight_options());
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

NavResult nav_path_points(NavPath path, NavVec3* points, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        ListWriter list(points, capacity, count);
        for (const nav::Vec3& point : object->flight.path.points) list.add(to_c(point));
        list.finish();
    });
}

NavResult nav_path_transitions(NavPath path, NavTransition* transitions, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        ListWriter list(transitions, capacity, count);
        for (const nav::PathTransition& step : object->flight.path.transitions) list.add(to_c(step, step.point));
        list.finish();
    });
}

NavResult nav_path_position(NavPath path, double along, NavVec3* position) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        if (object->flight.path.points.empty()) refuse(NAV_INVALID_ARGUMENT, "the path has no points");
        required(position, "position") = to_c(object->flight.path.position_at(along));
    });
}

NavResult nav_path_motion(NavPath path, double time, NavVec3* position, NavVec3* velocity) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        if (object->flight.manoeuvres.empty()) refuse(NAV_INVALID_ARGUMENT, "the path holds no trajectory");
        const nav::Motion motion = object->flight.at(time);
        required(position, "position") = to_c(motion.position);
        required(velocity, "velocity") = to_c(motion.velocity);
    });
}

NavResult nav_path_stale(NavPath path, NavQuery query, size_t first_point, bool* stale) {
    return guarded(__func__, [&] {
        const auto object = object_of<PathObject>(path);
        const nav::Snapshot now = object_of<QueryObject>(query)->snapshot();
        const nav::Trajectory& flight = object->flight;
        required(stale, "stale") = flight.manoeuvres.empty() ? flight.path.stale(now, first_point) : flight.stale(now);
    });
}
