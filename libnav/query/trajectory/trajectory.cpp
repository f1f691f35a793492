#include "nav/trajectory.h"

#include <numbers>
#include "base/failure.h"
#include "geometry/distance.h"
#include "geometry/trigonometry.h"
#include "query/graph/forced_filter.h"
#include "query/path/staleness.h"
#include "query/trajectory/hovering.h"
#include "query/trajectory/winged_search.h"
#include "world/graph/free_segment.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

void validate_start(const TrajectoryOptions& options, const Vec3& up) {
    const BodyLimits& body = options.body;
    const double speed = length(options.velocity);
    if (!(options.interval >= 0 && options.interval <= 1e12))
        fail_argument("the interval must be 0 or more, not {}", options.interval);
    if (!(speed <= body.speed * (1 + 1e-9)) || (speed > 0 && speed < body.min_speed * (1 - 1e-9)))
        fail_argument("the speed at the start must be from {} to {}, not {}", body.min_speed, body.speed, speed);
    if (options.heading && (!body.winged() || speed > 0))
        fail_argument("only a winged body without a velocity takes a heading");
    const Vec3 direction = options.heading.value_or(options.velocity);
    if (options.heading && !(length(direction) > 0 && is_finite(direction)))
        fail_argument("the heading must be finite, and not zero");
    const double degrees =
        std::abs(angle_of(length(cross(direction, up)), dot(direction, up))) * 180 / std::numbers::pi;
    if (degrees > body.climb + 1e-6)
        fail_argument("the body starts at {:.4g} degrees to the level, which is steeper than its climb angle", degrees);
}

/// Plans one flight, in lattice units.
class TrajectoryPlanner {
public:
    TrajectoryPlanner(Query& query, const Snapshot& snapshot, const TrajectoryOptions& options)
        : query_(query),
          snapshot_(snapshot),
          world_(Access::state(snapshot)),
          options_(options),
          size_(world_.agent.voxel_size),
          body_(in_lattice_units(options.body, size_)) {}

    Trajectory run(const Vec3& from, const Vec3& to) && {
        PathOptions search = options_.path;
        search.smooth = 0;
        search.sight = Sight::octree;
        made_.path = unwrap(query_.find_path(snapshot_, from, to, search));
        made_.status = made_.path.status;
        if (made_.path.points.empty()) return std::move(made_);
        if (const Filter* forced = filter_forced_at(world_, from)) forced->apply_to(search);
        travel_.begin(world_, search.traveller);
        keeps_shape_ = has_preferences(search);

        if (!(body_.winged() ? fly_winged() : fly_hovering_body(search)))
            return {PathStatus::unflyable, std::move(made_.path)};
        if (made_.manoeuvres.empty())
            made_.manoeuvres.push_back({.start = {made_.path.points.front() / size_, options_.velocity / size_}});
        for (Manoeuvre& manoeuvre : made_.manoeuvres) manoeuvre = scaled(manoeuvre, size_);
        made_.duration = end_time_of(made_.manoeuvres);
        return std::move(made_);
    }

private:
    /// Replaces the path with one that first leads to where the body could stop. Returns false if there is no room for
    /// that.
    bool lead_through_braking(PathOptions search) {
        Path& path = made_.path;
        const Vec3 start = path.points.front();
        const Vec3 stop = start + options_.velocity * (length(options_.velocity) / (2 * options_.body.acceleration));
        Airspace space(travel_);
        const std::uint32_t medium = space.medium_at(start / size_);
        if (!space.admits(start / size_, stop / size_, {medium, medium})) return false;
        search.snap = 0;
        Path onward = unwrap(query_.find_path(snapshot_, stop, path.points.back(), search));
        if (onward.status != PathStatus::found) return false;
        onward.points.insert(onward.points.begin(), start);
        for (PathTransition& step : onward.transitions) ++step.point;
        path.points = std::move(onward.points);
        path.transitions = std::move(onward.transitions);
        path.length = onward.length + distance(start, stop);
        path.cost = onward.cost + travel_.flight_cost(start / size_, stop / size_, medium) * size_;
        return true;
    }

    bool fly_hovering_body(const PathOptions& search) {
        double speed = std::min(length(options_.velocity) / size_, body_.speed);
        if (speed > 0 && !lead_through_braking(search)) return false;
        Airspace space(travel_);
        const std::vector<Course> courses = courses_of(made_.path, space);
        for (const Course& course : courses) {
            if (&course != &courses.front()) append(made_.manoeuvres, {0, options_.interval, {course.points.front()}});
            const std::size_t times = made_.transition_times.size() + course.borders.size();
            if (!course.borders.empty() && course.borders.front() == 0)
                made_.transition_times.push_back(end_time_of(made_.manoeuvres));
            if (course.points.size() > 1)
                fly_hovering(course, body_, std::exchange(speed, 0), options_.interval, space, made_.manoeuvres,
                             made_.transition_times);
            made_.transition_times.resize(times, end_time_of(made_.manoeuvres));
            if (&course == &courses.back()) break;
            // A flight that starts with a link has this for its first row.
            if (made_.manoeuvres.empty()) made_.manoeuvres.push_back({.start = {course.points.back()}});
            wait_for_row(course.points.back(), options_.interval, made_.manoeuvres);
            made_.transition_times.push_back(end_time_of(made_.manoeuvres));
        }
        return true;
    }

    bool fly_winged() {
        const Wings wings(body_, up_of(world_));
        std::uint64_t budget = options_.flight_budget;
        if (!search_flight(wings, Airspace(travel_), budget)) return false;
        if (rows_are_clear()) return true;
        // No line between two rows is farther than this from the curve.
        const double turning = wings.speed() * wings.speed() / wings.radius();
        const double bulge = std::min(turning * options_.interval * options_.interval / 8, 2 * wings.radius());
        return search_flight(wings, Airspace(travel_, bulge), budget) && rows_are_clear();
    }

    /// Returns nothing when the heading is left to the search.
    std::optional<Pose> first_pose(const Wings& wings) {
        const Vec3 velocity =
            options_.heading ? direction_of(*options_.heading) * wings.speed() : options_.velocity / size_;
        if (velocity == Vec3{}) return std::nullopt;
        return wings.append_change_of_speed({made_.path.points.front() / size_, velocity}, made_.manoeuvres);
    }

    bool search_flight(const Wings& wings, Airspace space, std::uint64_t& budget) {
        made_.manoeuvres.clear();
        made_.transition_times.clear();
        std::vector<Course> courses = courses_of(made_.path, space);
        for (Course& course : courses) course.keeps_shape = keeps_shape_;
        std::optional<Pose> pose = first_pose(wings);
        const std::uint32_t medium = courses.front().mediums.front();
        if (pose && !space.admits(courses.front().points.front(), pose->at, {medium, medium})) return false;
        for (const Course& course : courses) {
            const std::size_t times = made_.transition_times.size() + course.borders.size();
            if (&course != &courses.front() && pose) pose->at = course.points.front();
            if (course.points.front() != course.points.back() || (pose && pose->at != course.points.back())) {
                WingedSearch search(
                    wings, space,
                    course.points.size() > 1 ? course : Course{{course.points[0], course.points[0]}, {medium, medium}});
                pose ? search.add_start(*pose) : search.add_any_start();
                budget -= search.advance(budget);
                if (!search.found()) return false;
                pose = search.append_flight(made_.manoeuvres, made_.transition_times);
            }
            made_.transition_times.resize(times + (&course == &courses.back() ? 0 : 1), end_time_of(made_.manoeuvres));
            if (made_.manoeuvres.empty())
                made_.manoeuvres.push_back({.start = {course.points.back(), options_.velocity / size_}});
        }
        return true;
    }

    /// Tests the lines between rows that are not on one straight.
    [[nodiscard]] bool rows_are_clear() const {
        const double interval = options_.interval;
        const std::vector<Manoeuvre>& flight = made_.manoeuvres;
        double row = 0;
        for (const Manoeuvre& manoeuvre : flight) {
            if (manoeuvre.spin == Vec3{} || interval == 0) continue;
            for (row = std::max(row, std::floor(manoeuvre.time / interval));
                 row * interval < manoeuvre.time + manoeuvre.duration; ++row) {
                if (!takes_link_within({row * interval, (row + 1) * interval}) &&
                    first_obstruction(world_.cells, motion_at(flight, row * interval).position,
                                      motion_at(flight, (row + 1) * interval).position))
                    return false;
            }
        }
        return true;
    }

    [[nodiscard]] bool takes_link_within(const Stretch& times) const {
        for (std::size_t i = 0; i < made_.transition_times.size(); ++i) {
            const double time = made_.transition_times[i];
            if (!made_.path.transitions[i].link.empty() && time >= times.from && time <= times.to) return true;
        }
        return false;
    }

    Query& query_;
    const Snapshot& snapshot_;
    const WorldState& world_;
    const TrajectoryOptions& options_;
    double size_;
    BodyLimits body_;
    Travel travel_;
    bool keeps_shape_ = false;
    Trajectory made_;
};

}  // namespace
}  // namespace nav::detail

namespace nav {

Motion Trajectory::at(double time) const {
    return detail::motion_at(manoeuvres, time);
}

bool Trajectory::stale(const Snapshot& world, double time) const {
    using namespace detail;
    const WorldState& state = Access::state(world);
    if (!same_world(path.found_in, state.identity)) return true;
    if (state.revision == path.revision) return false;
    if (status != PathStatus::found) return true;
    for (std::size_t i = 0; i < transition_times.size(); ++i) {
        const Vec3 entry = path.transitions[i].from / state.agent.voxel_size;
        if (transition_times[i] >= time && (!still_works(state, path.transitions[i]) ||
                                            state.area_history->worsened_since(path.revision, entry, entry)))
            return true;
    }
    Travel travel;
    travel.begin(state, {});
    Airspace space(travel);
    return std::ranges::any_of(manoeuvres, [&](const Manoeuvre& whole) {
        const double past = std::max(0.0, time - whole.time);
        if (past > whole.duration) return false;
        const Manoeuvre rest = scaled({0, whole.duration - past, whole.after(past), whole.acceleration, whole.spin},
                                      1 / state.agent.voxel_size);
        const Vec3 last = rest.after(rest.duration).position;
        if (state.area_history->worsened_since(path.revision, rest.start.position, last)) return true;
        // A straight may graze a blocked voxel, as a path does.
        if (rest.spin == Vec3{} && length(cross(rest.start.velocity, rest.acceleration)) <=
                                       1e-9 * length(rest.start.velocity) * length(rest.acceleration))
            return first_obstruction(state.cells, rest.start.position, last) &&
                   !keeps_to_free_voxels(state.cells, rest.start.position, last);
        return !space.admits(rest, {space.medium_at(rest.start.position), space.medium_at(last)});
    });
}

Result<Trajectory> find_trajectory(Query& query, const Snapshot& world, const Vec3& from, const Vec3& to,
                                   const TrajectoryOptions& options) {
    return detail::guarded([&] {
        detail::validate(options.body);
        detail::validate_start(options, detail::up_of(detail::Access::state(world)));
        Trajectory flight = detail::TrajectoryPlanner(query, world, options).run(from, to);
        if (flight.status != PathStatus::unflyable || !detail::has_preferences(options.path)) return flight;
        // A preference must not close a route.
        TrajectoryOptions plain = options;
        plain.path.altitude.reset();
        plain.path.prefer_clearance = 0;
        return detail::TrajectoryPlanner(query, world, plain).run(from, to);
    });
}

}  // namespace nav
