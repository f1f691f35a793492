#include "query/path/polyline/smoothing.h"

namespace nav::detail {
namespace {

// These lengths are in voxels. They are not round numbers, because distances on a lattice would often tie with those.

/// Knots nearer to each other than this make the curve wriggle.
constexpr double crowded_span = 1.9;
/// A curve through knots any closer than this would look like a corner.
constexpr double least_span_to_split = 0.45;

/// Returns a move of about a voxel away from the blocked voxels around `point`, or towards the middle between them.
Vec3 move_into_the_open(const CellMap& cells, const Vec3& point) {
    const Voxel own = voxel_at(point);
    std::array<Bounds, 27> blocked;
    std::size_t count = 0;
    for (int i = 0; i < 27; ++i) {
        const Voxel offset{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (cells.is_free({own[0] + offset[0], own[1] + offset[1], own[2] + offset[2]})) continue;
        blocked[count++] = bounds_of(VoxelBox::cube(offset, 1));
    }
    const Vec3 first = point - corner_of(own);
    Vec3 at = first;
    for (int round = 0; round < 4; ++round) {
        Vec3 push;
        double weights = 0;
        for (const Bounds& voxel : std::span(blocked).first(count)) {
            Vec3 away = at - nearest_in(voxel, at);
            const double lack = 1 - length(away);
            if (lack <= 0) continue;
            if (lack == 1) away = at - centre_of(voxel);
            push = push + away * (lack * lack * lack / std::max(length(away), 1e-9));
            weights += lack * lack;
        }
        if (weights == 0) break;
        at = at + push * (0.5 / weights);
    }
    // On a binary grid the move adds without rounding, wherever the level lies.
    const auto rounded = [&](int axis) { return std::round((at[axis] - first[axis]) * 1024) / 1024; };
    return {rounded(0), rounded(1), rounded(2)};
}

/// Whether `changed` keeps out of high-cost areas about as well as `old`, which it is to replace.
bool about_as_cheap(const SightTest& sees, std::span<const Vec3> changed, std::span<const Vec3> old) {
    if (!sees.weighs()) return true;
    const auto mean_multiplier = [&](std::span<const Vec3> points) {
        double cost = 0;
        for (std::size_t i = 1; i < points.size(); ++i) cost += sees.flight_cost(points[i - 1], points[i]);
        return cost / std::max(length_of(points), 1e-12);
    };
    return mean_multiplier(changed) <= 1.02 * mean_multiplier(old);
}

/// A cubic Hermite curve from the origin to `chord`, as t goes from 0 to 1.
struct Cubic {
    Vec3 chord;
    Vec3 leaving;
    Vec3 arriving;

    [[nodiscard]] Vec3 at(double t) const {
        return chord * (t * t * (3 - 2 * t)) + leaving * (t * (1 - t) * (1 - t)) + arriving * (t * t * (t - 1));
    }
    [[nodiscard]] Vec3 heading(double t) const {
        const Vec3 v = chord * (6 * t * (1 - t)) + leaving * ((1 - t) * (1 - 3 * t)) + arriving * (t * (3 * t - 2));
        return v / std::max(length(v), 1e-12);
    }
};

/// Divides a curve into parts that turn equally. Even steps of t would leave most of a bend to a single point.
class TurnRuler {
public:
    explicit TurnRuler(const Cubic& curve) {
        constexpr double turn_of_a_straight_span = 0.1;
        Vec3 before = curve.heading(0);
        for (std::size_t i = 1; i <= steps; ++i) {
            const Vec3 heading = curve.heading(static_cast<double>(i) / steps);
            turned_[i] = turned_[i - 1] + distance(before, heading) + turn_of_a_straight_span / steps;
            before = heading;
        }
    }

    /// Returns the t at which the curve has made `share` of its turning. `share` is above 0 and below 1.
    [[nodiscard]] double parameter(double share) const {
        const double wanted = share * turned_.back();
        std::size_t i = 0;
        while (i + 1 < steps && turned_[i + 1] < wanted) ++i;
        return (static_cast<double>(i) + (wanted - turned_[i]) / (turned_[i + 1] - turned_[i])) / steps;
    }

private:
    static constexpr std::size_t steps = 32;
    std::array<double, steps + 1> turned_{};
};

}  // namespace

void Smoother::smooth(std::vector<Vec3>& points, std::uint32_t subdivisions, const CellMap& cells, SightTest& sees) {
    if (subdivisions < 2 || points.size() < 3) return;
    cells_ = &cells;
    sees_ = &sees;
    subdivisions_ = subdivisions;
    knots_ = points;
    // The second round moves the knots that their neighbours held back in the first.
    for (int round = 0; round < 2; ++round) {
        for (std::size_t knot = 1; knot + 1 < knots_.size(); ++knot) make_room(knot);
        drop_crowded_knots();
    }
    if (knots_.size() == 2) {
        points = knots_;
        return;
    }

    std::size_t splits_left = 16 * knots_.size();
    for (std::size_t span = 0; span + 1 < knots_.size();) {
        if (add_span(span, 1, points)) {
            ++span;
        } else if (splits_left > 0 && distance(knots_[span], knots_[span + 1]) > least_span_to_split) {
            // One more knot holds the curve nearer to the clear line and keeps it smooth. The span before changes too.
            --splits_left;
            const Vec3 middle = sees.reached(knots_[span], lerp(knots_[span], knots_[span + 1], 0.5));
            if (!sees.goes_on(knots_[span], middle) || !sees.goes_on(middle, knots_[span + 1])) {
                splits_left = 0;
                continue;
            }
            knots_.insert(knots_.begin() + static_cast<std::ptrdiff_t>(span) + 1, middle);
            make_room(span + 1);
            span -= span > 0 ? 1 : 0;
        } else {
            if (!add_span(span, 0.5, points)) add_span(span, 0, points);
            ++span;
        }
    }
}

void Smoother::make_room(std::size_t knot) {
    // A knot that moved further than its spans are long would put a kink in the curve.
    const double most =
        0.5 * std::max(distance(knots_[knot - 1], knots_[knot]), distance(knots_[knot], knots_[knot + 1]));
    const Vec3 move = move_into_the_open(*cells_, knots_[knot]);
    if (move == Vec3{}) return;
    for (const double share : {1.0, 0.5, 0.25, 0.125}) {
        if (length(move) * share > most) continue;
        const Vec3 moved = knots_[knot] + move * share;
        const std::array changed{knots_[knot - 1], moved, knots_[knot + 1]};
        if (!about_as_cheap(*sees_, changed, std::span(knots_).subspan(knot - 1, 3))) continue;
        if (!(*sees_)(knots_[knot - 1], moved) || !(*sees_)(moved, knots_[knot + 1])) continue;
        knots_[knot] = moved;
        return;
    }
}

void Smoother::drop_crowded_knots() {
    std::size_t kept = 1;
    for (std::size_t i = 1; i + 1 < knots_.size(); ++i) {
        const double nearest = std::min(distance(knots_[kept - 1], knots_[i]), distance(knots_[i], knots_[i + 1]));
        const bool drop =
            nearest == 0 || (nearest < crowded_span && sees_->no_costlier(knots_[kept - 1], knots_[i], knots_[i + 1]) &&
                             (*sees_)(knots_[kept - 1], knots_[i + 1]));
        if (!drop) knots_[kept++] = knots_[i];
    }
    knots_[kept++] = knots_.back();
    knots_.resize(kept);
}

/// Returns the derivative by the centripetal parameter, which grows by the square root of each span's length.
Vec3 Smoother::velocity_at(std::size_t knot) const {
    const Vec3 in = knot > 0 ? knots_[knot] - knots_[knot - 1] : knots_[1] - knots_[0];
    const Vec3 out = knot + 1 < knots_.size() ? knots_[knot + 1] - knots_[knot] : in;
    const double before = std::max(std::sqrt(length(in)), 1e-9);
    const double after = std::max(std::sqrt(length(out)), 1e-9);
    return (in * (after / before) + out * (before / after)) / (before + after);
}

/// Puts a span after those before it, and returns whether it is clear. `bending` goes from 0, for straight, to 1.
bool Smoother::add_span(std::size_t span, double bending, std::vector<Vec3>& points) {
    points.resize(1 + span * subdivisions_);
    const Vec3 chord = knots_[span + 1] - knots_[span];
    const double duration = std::sqrt(length(chord));
    const Cubic curve{chord, lerp(chord, velocity_at(span) * duration, bending),
                      lerp(chord, velocity_at(span + 1) * duration, bending)};
    const TurnRuler ruler(curve);
    for (std::uint32_t i = 1; i <= subdivisions_; ++i) {
        const double share = static_cast<double>(i) / subdivisions_;
        Vec3 point = knots_[span + 1];
        if (i < subdivisions_) point = sees_->reached(points.back(), knots_[span] + curve.at(ruler.parameter(share)));
        if (bending > 0 && !(*sees_)(points.back(), point)) return false;
        if (bending == 0 && i < subdivisions_ &&
            !(sees_->goes_on(points.back(), point) && sees_->goes_on(point, knots_[span + 1])))
            point = points.back();
        points.push_back(point);
    }
    return bending == 0 ||
           about_as_cheap(*sees_, std::span(points).last(subdivisions_ + 1), std::span(knots_).subspan(span, 2));
}

}  // namespace nav::detail
