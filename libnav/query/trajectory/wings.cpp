#include "query/trajectory/wings.h"

#include <numbers>

#include "base/failure.h"
#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

/// A line between two rows of a turn is a little slower and steeper than the curve, so the limits are kept with this to
/// spare.
constexpr double spare = 1.01;

}  // namespace

Wings::Wings(const BodyLimits& body, const Vec3& up) : body_(body), up_(up) {
    const double slowest = std::min(body.speed, body.min_speed * spare);
    radius_ = std::max(body.turn_radius, slowest * slowest / body.acceleration) * (1 + 1e-6);
    speed_ = std::min(body.speed, std::sqrt(body.acceleration * radius_ * (1 - 1e-6)));
    steepest_ = std::min(body.climb, 85.0) * std::numbers::pi / 180 / spare;
    steepest_sine_ = quick_sine_and_cosine(steepest_).sine;
}

Pose Wings::pose_towards(const Vec3& at, const Vec3& direction) const {
    const Vec3 level = direction - up_ * dot(direction, up_);
    return {at, length(level) > 1e-9 * length(direction) ? level / length(level) : Vec3{1, 0, 0},
            std::clamp(angle_of(length(level), dot(direction, up_)), -steepest_, steepest_)};
}

Vec3 Wings::direction_of(const Pose& pose) const {
    const auto [sine, cosine] = quick_sine_and_cosine(pose.pitch);
    return pose.heading * cosine + up_ * sine;
}

double Wings::least_length(const Vec3& from, const Vec3& to) const {
    return std::max(distance(from, to), std::abs(dot(to - from, up_)) / std::max(steepest_sine_, 1e-3));
}

double Wings::length_of(const Pose& from, const WingStep& step) const {
    return radius_ *
               (std::abs(step.pitch - from.pitch) + std::abs(step.turn) / quick_sine_and_cosine(step.pitch).cosine) +
           step.straight;
}

std::array<Manoeuvre, 3> Wings::fly(Pose& pose, const WingStep& step) const {
    std::array<Manoeuvre, 3> parts{};
    const double rate = speed_ / radius_;
    if (step.pitch != pose.pitch) {
        parts[0] = {0,
                    std::abs(step.pitch - pose.pitch) / rate,
                    {pose.at, direction_of(pose) * speed_},
                    {},
                    cross(pose.heading, up_) * std::copysign(rate, step.pitch - pose.pitch)};
        pose = {parts[0].after(parts[0].duration).position, pose.heading, step.pitch};
    }
    if (step.turn != 0) {
        const double level_rate = rate * quick_sine_and_cosine(pose.pitch).cosine;
        parts[1] = {0,
                    std::abs(step.turn) / level_rate,
                    {pose.at, direction_of(pose) * speed_},
                    {},
                    up_ * std::copysign(level_rate, step.turn)};
        const auto [at, velocity] = parts[1].after(parts[1].duration);
        pose = {at, detail::direction_of(velocity - up_ * dot(velocity, up_)), pose.pitch};
    }
    parts[2] = {0, step.straight / speed_, {pose.at, direction_of(pose) * speed_}};
    pose.at = parts[2].after(parts[2].duration).position;
    return parts;
}

std::optional<WingStep> Wings::level_step(double ahead, double aside, double side) const {
    const double from_centre = aside * side - radius_;
    const double squared = ahead * ahead + from_centre * from_centre - radius_ * radius_;
    if (squared < 0) return std::nullopt;
    const double straight = std::sqrt(squared);
    // From the centre, the target is the straight along the last heading, and the radius outwards from it.
    const double turn = angle_of(ahead * straight - from_centre * radius_, ahead * radius_ + from_centre * straight);
    return WingStep{0, side * (turn < -1e-9 ? turn + whole_turn : std::max(turn, 0.0)), straight};
}

std::optional<WingStep> Wings::step_to(const Pose& from, const Vec3& target) const {
    const Vec3 offset = target - from.at;
    const double aside = dot(offset, cross(up_, from.heading));
    const double side = aside < 0 ? -1 : 1;
    const SineAndCosine first = quick_sine_and_cosine(from.pitch);
    double pitch =
        std::clamp(angle_of(length(offset - up_ * dot(offset, up_)), dot(offset, up_)), -steepest_, steepest_);
    double loops = 0;
    // The change of pitch moves the body a little, which changes the pitch that it needs.
    for (int round = 0; round < 40; ++round) {
        const auto [sine, cosine] = quick_sine_and_cosine(pitch);
        const double arc = std::copysign(radius_, pitch - from.pitch);
        const double ahead = dot(offset, from.heading) - arc * (sine - first.sine);
        const double rise = dot(offset, up_) - arc * (first.cosine - cosine);
        std::optional<WingStep> step = level_step(ahead, aside, side);
        if (!step) step = level_step(ahead, aside, -side);
        if (!step) return std::nullopt;
        const double level = (std::abs(step->turn) + loops * whole_turn) * radius_ + step->straight;
        if (std::abs(rise - level * sine / cosine) < 1e-7)
            return WingStep{pitch, step->turn + std::copysign(loops * whole_turn, step->turn), step->straight / cosine};
        const double wanted = angle_of(level, rise);
        if (std::abs(wanted) > steepest_ && std::abs(pitch) == steepest_) {
            if (steepest_ == 0) return std::nullopt;
            loops += std::ceil((std::abs(rise * cosine / sine) - level) / (whole_turn * radius_));
        }
        pitch = std::clamp(wanted, -steepest_, steepest_);
    }
    return std::nullopt;
}

Pose Wings::append_change_of_speed(const Motion& start, std::vector<Manoeuvre>& flight) const {
    const double gain = speed_ - length(start.velocity);
    const Vec3 direction = detail::direction_of(start.velocity);
    const Manoeuvre line{0, std::abs(gain) > 1e-9 * speed_ ? std::abs(gain) / body_.acceleration : 0, start,
                         direction * std::copysign(body_.acceleration, gain)};
    append(flight, line);
    return {line.after(line.duration).position, pose_towards({}, direction).heading,
            angle_of(length(cross(direction, up_)), dot(direction, up_))};
}

void Wings::append_step(Pose& pose, const WingStep& step, std::vector<Manoeuvre>& flight) const {
    const auto [pitching, turning, line] = fly(pose, step);
    append(flight, pitching);
    append(flight, turning);
    const double peak = std::min(body_.speed, std::sqrt(speed_ * speed_ + body_.acceleration * step.straight));
    const Vec3 ahead = line.start.velocity / speed_;
    const Manoeuvre faster{0, (peak - speed_) / body_.acceleration, line.start, ahead * body_.acceleration};
    const double change = (peak + speed_) / 2 * faster.duration;
    append(flight, faster);
    append(flight, {0, (step.straight - 2 * change) / peak, faster.after(faster.duration)});
    append(flight, {0, faster.duration, {pose.at - ahead * change, ahead * peak}, ahead * -body_.acceleration});
}

BodyLimits in_lattice_units(BodyLimits body, double voxel_size) {
    for (double* length : {&body.speed, &body.acceleration, &body.min_speed, &body.turn_radius}) *length /= voxel_size;
    return body;
}

void validate(const BodyLimits& body) {
    const auto require = [](double value, std::string_view name, double least, double most) {
        if (!(value >= least && value <= most))
            fail_argument("{} must be from {:g} to {:g}, not {}", name, least, most, value);
    };
    require(body.speed, "the speed", 1e-9, 1e12);
    require(body.acceleration, "the acceleration", 1e-9, 1e12);
    require(body.min_speed, "the least speed", 0, body.speed);
    require(body.turn_radius, "the turn radius", 0, 1e12);
    require(body.climb, "the climb angle", 0, 90);
    if (!body.winged() && (body.turn_radius != 0 || body.climb != 90))
        fail_argument("only a winged body has a turn radius or a climb angle; give it a least speed");
}

}  // namespace nav::detail
