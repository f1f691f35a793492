// How a winged body moves, in lattice units. Each step of its flight is a change of pitch, then a turn at that pitch,
// and then a straight line.
#pragma once

#include <optional>

#include "query/graph/up.h"
#include "query/trajectory/course.h"

namespace nav::detail {

struct Pose {
    Vec3 at;
    /// The heading is level, and of length 1.
    Vec3 heading;
    /// Angles are in radians.
    double pitch = 0;
};

struct WingStep {
    double pitch = 0;
    /// A positive turn is anticlockwise about up. It may be several whole turns.
    double turn = 0;
    double straight = 0;
};

class Wings {
public:
    /// `body` must be valid and winged. `up` is along an axis.
    Wings(const BodyLimits& body, const Vec3& up);

    [[nodiscard]] const Vec3& up() const { return up_; }
    [[nodiscard]] double radius() const { return radius_; }
    /// The speed at which the body turns.
    [[nodiscard]] double speed() const { return speed_; }
    [[nodiscard]] double steepest() const { return steepest_; }

    /// A direction that is too steep gets the steepest pitch.
    [[nodiscard]] Pose pose_towards(const Vec3& at, const Vec3& direction) const;
    [[nodiscard]] Vec3 direction_of(const Pose& pose) const;
    /// No flight between the points is shorter.
    [[nodiscard]] double least_length(const Vec3& from, const Vec3& to) const;
    [[nodiscard]] double length_of(const Pose& from, const WingStep& step) const;

    /// Returns the step's three parts, of which some may take no time, and moves `pose` to its end.
    std::array<Manoeuvre, 3> fly(Pose& pose, const WingStep& step) const;
    /// Returns a step that ends at `target`, with whole turns added where the climb calls for them.
    [[nodiscard]] std::optional<WingStep> step_to(const Pose& from, const Vec3& target) const;

    /// Appends the straight on which the body comes to the speed of its turns, and returns the pose after it.
    Pose append_change_of_speed(const Motion& start, std::vector<Manoeuvre>& flight) const;
    /// Appends a step. A long straight is flown at up to the body's top speed.
    void append_step(Pose& pose, const WingStep& step, std::vector<Manoeuvre>& flight) const;

private:
    /// Returns the turn and the level straight that lead over `target`, or nothing if it is inside that side's circle.
    [[nodiscard]] std::optional<WingStep> level_step(double ahead, double aside, double side) const;

    BodyLimits body_;
    Vec3 up_;
    double radius_;
    double speed_;
    double steepest_;
    double steepest_sine_;
};

/// Returns `body` with its lengths divided by the voxel size.
BodyLimits in_lattice_units(BodyLimits body, double voxel_size);

/// Throws `Failure` on limits that make no sense.
void validate(const BodyLimits& body);

}  // namespace nav::detail
