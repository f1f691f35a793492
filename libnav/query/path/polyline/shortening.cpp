#include "query/path/polyline/shortening.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Returns the point of the line through `bend` along `axis` that makes the route from `a` to `b` shortest.
Vec3 best_along(int axis, const Vec3& a, Vec3 bend, const Vec3& b) {
    const auto away = [&](Vec3 end) {
        end[axis] = bend[axis];
        return distance(end, bend);
    };
    const double from_a = away(a);
    bend[axis] = a[axis] + (b[axis] - a[axis]) * from_a / (from_a + away(b) + 1e-300);
    return bend;
}

/// Returns nearly the largest share of a move, from 0 to 1, that `works`. It stops once the `gain` that is left to win
/// is below `least_gain`. Most moves can go only a little way, so the first tries are short.
template <class Gain, class Works>
double largest_share(double least_gain, const Gain& gain, const Works& works) {
    constexpr int most_tries = 6;
    double good = 0;
    double bad = 1;
    for (int tries = 0; tries < most_tries && gain(bad) - gain(good) > least_gain; ++tries) {
        const double share = good + (bad - good) * (good == 0 ? 0.25 : 0.5);
        (works(share) ? good : bad) = share;
    }
    return good;
}

}  // namespace

void Shortener::shorten(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees) {
    if (!begin(points, cells, sees)) return;
    for (int direction = 0; direction < 2; ++direction) {
        advance_bends(points);
        std::ranges::reverse(points);
    }
    slide_bends(points);
    cut_short(points, sees);
    cut_corners(points);
    cut_short(points, sees);
}

void Shortener::slide(std::vector<Vec3>& points, const CellMap& cells, SightTest& sees) {
    if (!begin(points, cells, sees)) return;
    slide_bends(points);
    cut_short(points, sees);
}

/// Returns false if the leg has no bend.
bool Shortener::begin(std::span<const Vec3> points, const CellMap& cells, SightTest& sees) {
    cells_ = &cells;
    sees_ = &sees;
    least_gain_ = std::max(3e-4 * length_of(points), 0.05);
    return points.size() > 2;
}

/// Whether the point is free, and stays so when it is rounded to floats.
bool Shortener::may_bend_at(const Vec3& point) const {
    const Bounds room = Bounds{point, point}.grown(inset / 2);
    const Voxel lo = voxel_at(room.min);
    const Voxel hi = voxel_at(room.max);
    for (std::int32_t z = lo[2]; z <= hi[2]; ++z) {
        for (std::int32_t y = lo[1]; y <= hi[1]; ++y) {
            for (std::int32_t x = lo[0]; x <= hi[0]; ++x) {
                if (!cells_->is_free({x, y, z})) return false;
            }
        }
    }
    return true;
}

double Shortener::cost_along(std::initializer_list<Vec3> points) const {
    double cost = 0;
    for (std::size_t i = 1; i < points.size(); ++i)
        cost += sees_->flight_cost(points.begin()[i - 1], points.begin()[i]);
    return cost;
}

/// Moves each bend along the axes, as it would slide along the edge of a box.
void Shortener::slide_bends(std::span<Vec3> points) {
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec3& a = points[i - 1];
        const Vec3& b = points[i + 1];
        Vec3& bend = points[i];
        const auto length_by = [&](const Vec3& point) { return distance(a, point) + distance(point, b); };
        if (length_by(bend) - distance(a, b) <= least_gain_) continue;
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 from = bend;
            const Vec3 target = best_along(axis, a, from, b);
            if (length_by(from) - length_by(target) <= least_gain_) continue;
            const auto move = [&](double share) {
                const Vec3 point = sees_->reached(from, lerp(from, target, share));
                if (sees_->weighs() && !(cost_along({a, point, b}) < cost_along({a, bend, b}))) return false;
                if (!may_bend_at(point) || !(*sees_)(point, a) || !(*sees_)(point, b)) return false;
                bend = point;
                return true;
            };
            // Two axes of the three lead into the obstacle, and a short move shows that at once.
            if (move(0.2) && !move(1)) move(0.5);
        }
    }
}

/// Moves each bend along the segment after it, as far as the point before it can see.
void Shortener::advance_bends(std::span<Vec3> points) {
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec3& a = points[i - 1];
        const Vec3 bend = points[i];
        const Vec3& b = points[i + 1];
        const double onwards = distance(bend, b);
        const auto gain = [&](double share) { return share * onwards - distance(a, lerp(bend, b, share)); };
        const auto works = [&](double share) {
            const Vec3 point = sees_->reached(bend, lerp(bend, b, share));
            return sees_->no_costlier(a, bend, point) && (*sees_)(point, a) && may_bend_at(point) &&
                   sees_->goes_on(point, b);
        };
        if (const double share = largest_share(least_gain_, gain, works); share > 0)
            points[i] = sees_->reached(bend, lerp(bend, b, share));
    }
}

/// Replaces a sharp bend by two, which can follow a round or a thick obstacle more closely.
void Shortener::cut_corners(std::vector<Vec3>& points) {
    cut_.assign(1, points.front());
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec3 bend = points[i];
        const double before = distance(cut_.back(), bend);
        const double after = distance(bend, points[i + 1]);
        // The next bend needs some of the segment between them too.
        const double room = std::min(before, 0.7 * after);
        const Vec3 back = (cut_.back() - bend) * (room / (before + 1e-300));
        const Vec3 ahead = (points[i + 1] - bend) * (room / (after + 1e-300));
        const double whole_gain = 2 * room - distance(back, ahead);
        const auto works = [&](double share) {
            if (!(share * whole_gain > least_gain_ / 2)) return false;
            const Vec3 from = sees_->reached(bend, bend + back * share);
            const Vec3 to = sees_->reached(bend, bend + ahead * share);
            return sees_->no_costlier(from, bend, to) && (*sees_)(from, to) && may_bend_at(from) && may_bend_at(to) &&
                   sees_->goes_on(cut_.back(), from) && sees_->goes_on(to, points[i + 1]);
        };
        const double share = largest_share(
            least_gain_, [&](double part) { return part * whole_gain; }, works);
        if (share > 0) cut_.push_back(sees_->reached(bend, bend + back * share));
        cut_.push_back(share > 0 ? sees_->reached(bend, bend + ahead * share) : bend);
    }
    cut_.push_back(points.back());
    points.assign(cut_.begin(), cut_.end());
}

}  // namespace nav::detail
