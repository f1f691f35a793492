// A path is taut, so a body cannot round its bends on the inside. The bends are first moved outwards, and each is then
// cut by a parabola that the body flies with its full acceleration. The speeds come from a pass in each direction.
//
// A speed is held as the distance in which the body can brake from it. At a bend whose directions differ by k, the
// parabola then starts k times that distance before the corner, and passes k * k / 4 times it inside the corner.
#include "query/trajectory/hovering.h"

#include "geometry/distance.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// Bends are joined only up to about this cosine of their whole turn, beyond which their legs meet too far away.
constexpr double sharpest_joined = -0.3;
/// A parabola that is blocked is tried again at this share of its size.
constexpr double retry_share = 0.8;

struct Corner {
    /// Where the corner would be if it had not been moved.
    Vec3 base;
    Vec3 at;
    /// The medium of the leg that starts here.
    std::uint32_t medium = 0;
    bool is_fixed = false;
    /// How far the base is from the path that it replaces.
    double room = 0;
    double most_braking = Bounds::infinity;
    double braking = 0;
    /// The braking distance of the last parabola that was found to be clear.
    double tested = 0;
    /// The body stops here until a multiple of the interval.
    bool waits = false;
    /// The direction and the length of the leg that starts here, and the change of direction.
    Vec3 ahead;
    double leg = 0;
    double turn = 0;
    /// When the body leaves the leg before, and when it is on the leg after.
    Stretch times;
};

class HoverPlanner {
public:
    HoverPlanner(const Course& course, const BodyLimits& body, double start_speed, double interval, Airspace& space)
        : body_(body),
          interval_(interval),
          space_(space),
          top_braking_(braking_from(body.speed)),
          start_braking_(braking_from(start_speed)) {
        for (std::size_t i = 0; i < course.points.size(); ++i)
            corners_.push_back({course.points[i], course.points[i], course.mediums[i]});
        for (const std::size_t border : course.borders) corners_[border].is_fixed = true;
        corners_.front().is_fixed = corners_.back().is_fixed = true;
        if (start_speed > 0) corners_[1].is_fixed = true;
    }

    void fly(std::vector<Manoeuvre>& flight, std::vector<double>& border_times) {
        join_close_bends();
        move_bends_out();
        const std::size_t earlier = flight.size();
        do {
            do {
                choose_speeds();
            } while (slow_blocked_bends());
            flight.resize(earlier);
            lay_out(flight);
        } while (interval_ > 0 && slow_cut_bends(flight));
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            if (i > 0 && corners_[i].medium != corners_[i - 1].medium)
                border_times.push_back((corners_[i].times.from + corners_[i].times.to) / 2);
        }
    }

private:
    [[nodiscard]] double braking_from(double speed) const { return speed * speed / (2 * body_.acceleration); }
    [[nodiscard]] double speed_of(double braking) const { return std::sqrt(2 * body_.acceleration * braking); }
    [[nodiscard]] Mediums mediums_at(std::size_t corner) const {
        return {corners_[corner - 1].medium, corners_[corner].medium};
    }
    bool is_open(const Corner& from, const Vec3& a, const Vec3& b) {
        return space_.admits(a, b, {from.medium, from.medium});
    }

    /// Two bends round one obstacle share a short leg, which slows the body. One bend where their outer legs meet does
    /// not.
    void join_close_bends() {
        for (std::size_t i = 1; i + 2 < corners_.size();) {
            const Corner& before = corners_[i - 1];
            Corner& first = corners_[i];
            const Corner& second = corners_[i + 1];
            const Vec3 in = direction_of(first.at - before.at);
            const Vec3 out = direction_of(corners_[i + 2].at - second.at);
            const Vec3 between = second.at - first.at;
            const double cosine = dot(in, out);
            const double turns = distance(in, direction_of(between)) + distance(direction_of(between), out);
            if (first.is_fixed || second.is_fixed || length(between) >= top_braking_ * turns ||
                cosine < sharpest_joined) {
                ++i;
                continue;
            }
            const double onward =
                cosine > 0.9999 ? -1 : (dot(between, in) - cosine * dot(between, out)) / (1 - cosine * cosine);
            const double back = dot(between, out) - cosine * onward;
            const Vec3 apex = onward > 0 && back > 0 ? lerp(first.at + in * onward, second.at - out * back, 0.5)
                                                     : lerp(first.at, second.at, 0.5);
            if (!is_open(before, before.at, apex) || !is_open(first, apex, corners_[i + 2].at)) {
                ++i;
                continue;
            }
            first.room =
                std::min(first.room, second.room) + std::max(0.0, std::min(onward, back)) * distance(in, out) / 4;
            first.base = first.at = apex;
            corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(i) + 1);
        }
    }

    void move_bends_out() {
        double flown = start_braking_;
        double left = 0;
        for (std::size_t i = 0; i + 1 < corners_.size(); ++i) left += distance(corners_[i].base, corners_[i + 1].base);
        for (std::size_t i = 1; i + 1 < corners_.size(); ++i) {
            Corner& corner = corners_[i];
            const double before = distance(corners_[i - 1].base, corner.base);
            const double after = distance(corner.base, corners_[i + 1].base);
            flown += before;
            left -= before;
            const Vec3 outward = outward_at(corners_[i - 1].base, corner.base, corners_[i + 1].base);
            const double turn = length(outward);
            if (corner.is_fixed || turn < 1e-9) continue;
            const double braking =
                std::min({top_braking_, std::min(flown, left) / (1 + turn), std::min(before, after) / turn + 1});
            const double chord_bulge = std::min(body_.acceleration * interval_ * interval_ / 8, 1.0);
            double offset = std::max(0.0, 1.1 * braking * turn * turn / 4 - corner.room) + 0.05 + chord_bulge;
            if (const auto hit =
                    first_obstruction(space_.world().cells, corner.base, corner.base + outward * (offset / turn)))
                offset *= 0.9 * *hit;
            for (int tries = 0; tries < 5; ++tries, offset *= 0.6) {
                const Vec3 moved = corner.base + outward * (offset / turn);
                if (!is_open(corners_[i - 1], corners_[i - 1].at, moved) || !is_open(corner, moved, corners_[i + 1].at))
                    continue;
                corner.at = moved;
                break;
            }
        }
        for (std::size_t i = 0; i + 1 < corners_.size(); ++i) {
            corners_[i].ahead = direction_of(corners_[i + 1].at - corners_[i].at);
            corners_[i].leg = distance(corners_[i].at, corners_[i + 1].at);
            if (i > 0) corners_[i].turn = distance(corners_[i - 1].ahead, corners_[i].ahead);
        }
    }

    /// A leg must hold its share of both parabolas, and the change of speed between them.
    void choose_speeds() {
        const std::size_t last = corners_.size() - 1;
        for (Corner& corner : corners_) corner.braking = std::min(top_braking_, corner.most_braking);
        corners_.back().braking = 0;
        corners_.front().braking = start_braking_;
        // The first leg is then only long enough to brake, so a sharp bend at its end leaves no room for a parabola.
        if (start_braking_ > 0 && corners_[1].turn > 1) corners_[1].braking = 0;
        for (std::size_t i = 1; i + 1 < last; ++i) {
            Corner& a = corners_[i];
            Corner& b = corners_[i + 1];
            if (a.turn + b.turn == 0 || std::min(a.braking, b.braking) * (a.turn + b.turn) <= a.leg) continue;
            a.braking = b.braking = a.leg / (a.turn + b.turn);
        }
        const auto limit_by = [](const Corner& slower, double leg, Corner& faster) {
            if (faster.braking > slower.braking)
                faster.braking = std::clamp((leg + slower.braking * (1 - slower.turn)) / (1 + faster.turn),
                                            slower.braking, faster.braking);
        };
        for (std::size_t i = 0; i < last; ++i) limit_by(corners_[i], corners_[i].leg, corners_[i + 1]);
        for (std::size_t i = last; i > 1; --i) limit_by(corners_[i], corners_[i - 1].leg, corners_[i - 1]);
    }

    [[nodiscard]] Manoeuvre parabola_at(std::size_t number, double braking) const {
        const Corner& corner = corners_[number];
        if (corner.turn == 0) return {};
        const Vec3& in = corners_[number - 1].ahead;
        const double speed = speed_of(braking);
        return {0,
                speed * corner.turn / body_.acceleration,
                {corner.at - in * (braking * corner.turn), in * speed},
                (corner.ahead - in) * (body_.acceleration / corner.turn)};
    }

    static double slower_than(double braking, const Corner& corner, double share) {
        return braking * corner.turn < 0.02 ? 0 : braking * share;
    }

    /// Returns whether any bend had to be slowed.
    bool slow_blocked_bends() {
        bool any = false;
        for (std::size_t i = 1; i + 1 < corners_.size(); ++i) {
            Corner& corner = corners_[i];
            if (corner.braking == corner.tested || corner.turn == 0) continue;
            corner.tested = corner.braking;
            for (double share = retry_share;
                 corner.tested > 0 && !space_.admits(parabola_at(i, corner.tested), mediums_at(i));
                 share *= retry_share)
                corner.most_braking = corner.tested = slower_than(corner.tested, corner, share);
            any = any || corner.tested < corner.braking;
        }
        return any;
    }

    void lay_out(std::vector<Manoeuvre>& flight) {
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            Corner& corner = corners_[i];
            corner.times.from = end_time_of(flight);
            if (corner.waits) wait_for_row(corner.at, interval_, flight);
            if (i > 0) append(flight, parabola_at(i, corner.braking));
            corner.times.to = end_time_of(flight);
            if (i + 1 == corners_.size()) return;

            const Corner& next = corners_[i + 1];
            const double straight = std::max(0.0, corner.leg - corner.braking * corner.turn - next.braking * next.turn);
            const double peak = std::max(
                {std::min(top_braking_, (straight + corner.braking + next.braking) / 2), corner.braking, next.braking});
            const double speed = speed_of(peak);
            const Vec3 push = corner.ahead * body_.acceleration;
            const auto along = [&](double covered) {
                return corner.at + corner.ahead * (corner.braking * corner.turn + covered);
            };
            const double cruise = straight - (peak - corner.braking) - (peak - next.braking);
            append(flight, {0,
                            (speed - speed_of(corner.braking)) / body_.acceleration,
                            {along(0), corner.ahead * speed_of(corner.braking)},
                            push});
            if (speed > 0) append(flight, {0, cruise / speed, {along(peak - corner.braking), corner.ahead * speed}});
            append(flight, {0,
                            (speed - speed_of(next.braking)) / body_.acceleration,
                            {along(straight - (peak - next.braking)), corner.ahead * speed},
                            push * -1});
        }
    }

    /// Slows the bends that a line between two rows cuts too closely, and returns whether there were any. At worst the
    /// body waits in each, so that every line lies on one leg.
    bool slow_cut_bends(std::span<const Manoeuvre> flight) {
        bool any = false;
        for (std::size_t i = 1; i + 1 < corners_.size(); ++i) {
            Corner& corner = corners_[i];
            if (corner.waits) continue;
            for (double row = std::floor(corner.times.from / interval_); row * interval_ < corner.times.to; ++row) {
                if (space_.admits(motion_at(flight, row * interval_).position,
                                  motion_at(flight, (row + 1) * interval_).position, mediums_at(i)))
                    continue;
                corner.waits = corner.braking == 0;
                corner.most_braking = slower_than(corner.braking, corner, 0.5);
                any = true;
                break;
            }
        }
        return any;
    }

    const BodyLimits& body_;
    double interval_;
    Airspace& space_;
    double top_braking_;
    double start_braking_;
    std::vector<Corner> corners_;
};

}  // namespace

void wait_for_row(const Vec3& at, double interval, std::vector<Manoeuvre>& flight) {
    if (interval > 0)
        append(flight, {0, std::ceil(end_time_of(flight) / interval) * interval - end_time_of(flight), {at}});
}

void fly_hovering(const Course& course, const BodyLimits& body, double start_speed, double interval, Airspace& space,
                  std::vector<Manoeuvre>& flight, std::vector<double>& border_times) {
    HoverPlanner(course, body, start_speed, interval, space).fly(flight, border_times);
}

}  // namespace nav::detail
