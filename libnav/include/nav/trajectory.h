// Timed flights that keep a body's limits, and the clearance of a path. Lengths are in world units and times in
// seconds. Up is that of the world's `Frame`. A later release may add members at the end.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/query.h"

namespace nav {

/// A body hovers, unless it has a least speed. Then it is winged, and never stops.
struct BodyLimits {
    double speed = 1;
    /// Bounds the length of the whole acceleration vector, turning included.
    double acceleration = 1;
    // Only a winged body has the rest.
    double min_speed = 0;
    /// The acceleration may call for wider turns than this.
    double turn_radius = 0;
    /// Bounds climbing and diving, in degrees.
    double climb = 90;

    [[nodiscard]] bool winged() const { return min_speed > 0; }

    friend bool operator==(const BodyLimits&, const BodyLimits&) = default;
};

struct Motion {
    Vec3 position{};
    Vec3 velocity{};

    friend bool operator==(const Motion&, const Motion&) = default;
};

/// A part of a flight. It has a constant acceleration or a constant spin, and not both.
struct Manoeuvre {
    /// When it starts, counted from the start of the flight.
    double time = 0;
    double duration = 0;
    Motion start{};
    Vec3 acceleration{};
    /// The velocity turns about this axis, by as many radians in a second as it is long.
    Vec3 spin{};

    /// Returns the motion this long after the manoeuvre's own start.
    [[nodiscard]] Motion after(double seconds) const;

    friend bool operator==(const Manoeuvre&, const Manoeuvre&) = default;
};

struct TrajectoryOptions {
    BodyLimits body{};
    /// The velocity at the start, within the body's limits. Without one, a hovering body starts at rest.
    Vec3 velocity{};
    /// The direction in which a winged body without a velocity starts. Unset means any.
    std::optional<Vec3> heading{};
    /// The straight lines between the positions at multiples of this time are clear too. 0 promises only the curve.
    double interval = 0;
    /// The most manoeuvres that the search for a winged body tries. Each takes a few microseconds.
    std::uint64_t flight_budget = 100'000;
    /// `smooth` and `sight` have no effect.
    PathOptions path{};
};

struct Trajectory {
    /// That of the path, or `unflyable`.
    PathStatus status = PathStatus::unreachable;
    /// The path that guided the flight. The flight has its ends and its transitions, but swings wider at its bends.
    Path path{};
    /// Each starts where and when the last ended, except after a link. The list is empty when there is no flight.
    std::vector<Manoeuvre> manoeuvres{};
    /// When each of the path's transitions takes place. A hovering body stops for a link, and flies on through a change
    /// of medium. A winged one leaves a link with the velocity that it entered with.
    std::vector<double> transition_times{};
    double duration = 0;

    /// The time is clamped to the flight, which must have a manoeuvre.
    [[nodiscard]] Motion at(double time) const;
    /// Whether, in another snapshot of its world, the flight from `time` on is blocked, or cut by a link that no longer
    /// works.
    [[nodiscard]] bool stale(const Snapshot& world, double time = 0) const;
};

/// A hovering body ends at rest. It has a trajectory wherever there is a path, if it has room to brake from its
/// velocity. Errors are those of `Query`, and limits that make no sense.
Result<Trajectory> find_trajectory(Query& query, const Snapshot& world, const Vec3& from, const Vec3& to,
                                   const TrajectoryOptions& options);

}  // namespace nav
