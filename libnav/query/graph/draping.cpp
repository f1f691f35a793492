#include "query/graph/draping.h"

#include "world/graph/ground.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// The surface is measured at intervals of this many voxels.
constexpr double sample_spacing = 4;
/// Heights that differ by fewer voxels than this count as level.
constexpr double level_slack = 1.0 / 32;
/// The band is thin below the surface, so a line sinks by at most this many voxels.
constexpr double slack_below = 0.6;

/// Lays segments on the surface. It keeps its scratch memory between them.
class Draper {
public:
    Draper(const Travel& travel, std::uint32_t medium, std::vector<Vec3>& points)
        : travel_(travel), medium_(medium), ground_(travel.world()), up_(ground_.up()), points_(points) {}

    [[nodiscard]] Vec3 on_surface(const Vec3& point) const {
        const std::optional<double> height = ground_.height_at(point);
        return height ? at_height(point, *height) : point;
    }

    /// `from` and `to` are joined. The last of the points, and `end`, are those two at other heights in their bands.
    void drape(const Vec3& from, const Vec3& to, const Vec3& end) {
        find_trail(from, to);
        take_samples();
        samples_.front().height = points_.back()[up_];
        samples_.back().height = end[up_];
        std::size_t first = 0;
        while (first + 1 < samples_.size()) {
            const std::size_t last = pull_taut(first);
            lay(first, last, last + 1 == samples_.size() ? end : at_height(samples_[last].at, samples_[last].height));
            first = last;
        }
    }

    /// Following the trail leaves short steps up and down. This removes those that it can, and makes ramps of the rest.
    void even_out() {
        for (std::size_t before = 0; before != points_.size();) {
            before = points_.size();
            std::size_t kept = 1;
            for (std::size_t i = 1; i + 1 < points_.size(); ++i) {
                if (!is_spare(points_[kept - 1], points_[i], points_[i + 1])) points_[kept++] = points_[i];
            }
            if (before > 1) points_[kept++] = points_.back();
            points_.resize(kept);
        }
        for (std::size_t i = 1; i + 1 < points_.size(); ++i) {
            ease(points_[i], points_[i - 1], points_[i + 1]);
            ease(points_[i], points_[i + 1], points_[i - 1]);
        }
    }

private:
    /// A point of the trail, the number of the trail's point that follows it, and the height of the surface there.
    struct Sample {
        Vec3 at;
        std::size_t next = 0;
        double height = 0;
    };

    [[nodiscard]] bool is_allowed(const Vec3& from, const Vec3& to) const {
        return travel_.world().areas->plain() || travel_.flight_cost(from, to, medium_) != Travel::forbidden;
    }

    [[nodiscard]] Vec3 at_height(const Vec3& point, double height) const {
        const Vec3 moved = ground_.moved_to_height(point, height);
        return is_allowed(point, moved) ? moved : point;
    }

    [[nodiscard]] double level_distance(Vec3 from, const Vec3& to) const {
        from[up_] = to[up_];
        return distance(from, to);
    }

    /// A search may have tested the segment from either end, or pulled it through portals along the band's very edge.
    void find_trail(const Vec3& from, const Vec3& to) {
        const auto walks = [&](const Vec3& start, const Vec3& goal) {
            trail_.assign(1, start);
            if (ground_.walk(start, goal, &trail_) != goal || trail_.size() == 1) return false;
            const auto is_forbidden = [&](const Vec3& a, const Vec3& b) { return !is_allowed(a, b); };
            return std::ranges::adjacent_find(trail_, is_forbidden) == trail_.end();
        };
        if (walks(from, to)) return;
        if (walks(to, from)) {
            std::ranges::reverse(trail_);
        } else {
            trail_.assign({from, to});
        }
    }

    void take_samples() {
        const double whole = level_distance(trail_.front(), trail_.back());
        const int count = std::max(1, ceil_to_lattice(whole / sample_spacing));
        samples_.assign(1, {trail_.front(), 1});
        std::size_t next = 1;
        double passed = 0;
        double reached = level_distance(trail_[0], trail_[1]);
        for (int i = 1; i < count; ++i) {
            const double along = whole * i / count;
            while (reached < along && next + 1 < trail_.size())
                passed = std::exchange(reached, level_distance(trail_.front(), trail_[++next]));
            const Vec3 at = lerp(trail_[next - 1], trail_[next], (along - passed) / (reached - passed));
            samples_.push_back({at, next, ground_.height_at(at).value_or(at[up_])});
        }
        samples_.push_back({trail_.back(), trail_.size() - 1});
    }

    /// Level floors are followed exactly. Elsewhere the line may be this far above, which makes usual stairs one line.
    [[nodiscard]] double slack_at(std::size_t sample) const {
        const double height = samples_[sample].height;
        const auto is_level_with = [&](std::size_t other) {
            return std::abs(samples_[other].height - height) < level_slack;
        };
        if (sample + 1 == samples_.size()) return 0;
        const bool is_level =
            (is_level_with(sample - 1) && (sample < 2 || is_level_with(sample - 2))) ||
            (is_level_with(sample + 1) && (sample + 2 == samples_.size() || is_level_with(sample + 2)));
        return is_level ? level_slack : ground_.step() / 2;
    }

    /// Returns the next sample at which the shortest line that keeps near the surface bends, or the last. It sets the
    /// heights up to there to those of that line.
    std::size_t pull_taut(std::size_t first) {
        struct Limit {
            double slope;
            std::size_t sample;
        };
        const double start = samples_[first].height;
        Limit lower{-Bounds::infinity, first};
        Limit upper{Bounds::infinity, first};
        Limit bend{0, samples_.size() - 1};
        for (std::size_t i = first + 1; i < samples_.size(); ++i) {
            const auto run = static_cast<double>(i - first);
            const double slope = (samples_[i].height - start) / run;
            const double most = slope + slack_at(i) / run;

            const double least = slope - std::min(slack_at(i), slack_below) / run;
            if (least > upper.slope || most < lower.slope) {
                bend = least > upper.slope ? upper : lower;
                break;
            }
            bend.slope = slope;
            if (least >= lower.slope) lower = {least, i};
            if (most <= upper.slope) upper = {most, i};
        }
        const auto run = static_cast<double>(bend.sample - first);
        if (slack_at(bend.sample) <= level_slack) bend.slope = (samples_[bend.sample].height - start) / run;
        for (std::size_t i = first + 1; i <= bend.sample; ++i)
            samples_[i].height = start + bend.slope * static_cast<double>(i - first);
        return bend.sample;
    }

    /// Adds the line to `end`, with further points where it would leave the band.
    void lay(std::size_t first, std::size_t last, const Vec3& end) {
        if (is_clear(points_.back(), end)) return add(end);
        if (last == first + 1) return follow_trail(first, end);
        const std::size_t middle = (first + last) / 2;
        lay(first, middle, at_height(samples_[middle].at, samples_[middle].height));
        lay(middle, last, end);
    }

    [[nodiscard]] bool is_clear(const Vec3& from, const Vec3& to) const {
        return !ground_.first_exit(from, to) && is_allowed(from, to);
    }

    /// A column's band has no gap, so the trail can always be reached straight up or down.
    void follow_trail(std::size_t sample, const Vec3& end) {
        std::vector<Vec3> way{samples_[sample].at};
        for (std::size_t i = samples_[sample].next; i < samples_[sample + 1].next; ++i) way.push_back(trail_[i]);
        way.push_back(samples_[sample + 1].at);
        way.push_back(end);
        for (std::size_t next = 0; next < way.size(); ++next) {
            for (std::size_t farther = way.size() - 1; farther > next; --farther) {
                if (is_clear(points_.back(), way[farther])) next = farther;
            }
            add(way[next]);
        }
    }

    [[nodiscard]] bool is_spare(const Vec3& before, const Vec3& point, const Vec3& after) const {
        const auto is_short = [&](const Vec3& other) { return level_distance(point, other) < sample_spacing; };
        const auto is_floor = [&](const Vec3& other) {
            return !is_short(other) && std::abs(other[up_] - point[up_]) < level_slack;
        };
        return (is_short(before) || is_short(after)) && !is_floor(before) && !is_floor(after) &&
               is_clear(before, after);
    }

    /// If the way to `steep` is more upright than level, moves the point away from it, towards `other`.
    void ease(Vec3& point, const Vec3& steep, const Vec3& other) const {
        const double rise = std::abs(steep[up_] - point[up_]);
        const double room = level_distance(point, other);
        if (rise <= 2 * level_distance(point, steep) || room == 0) return;
        const Vec3 moved = lerp(point, other, std::min(0.5, 1.5 * rise / room));
        if (is_clear(moved, steep) && is_clear(other, moved)) point = moved;
    }

    void add(const Vec3& point) {
        if (point != points_.back()) points_.push_back(point);
    }

    const Travel& travel_;
    std::uint32_t medium_;
    Ground ground_;
    int up_;
    std::vector<Vec3>& points_;
    /// A line within the band, and points along it at even intervals in plan.
    std::vector<Vec3> trail_;
    std::vector<Sample> samples_;
};

}  // namespace

Route draped(const Travel& travel, const Route& route) {
    Route laid{.first_medium = route.first_medium};
    std::vector<Vec3> points;
    for (std::size_t number = 0; number <= route.steps.size() && !route.points.empty(); ++number) {
        if (number > 0) laid.add_step(route.steps[number - 1]);
        const std::span<const Vec3> leg = route.leg(number);
        const std::uint32_t medium = route.medium_of_leg(travel, number);
        if (leg.size() < 2 || !is_afoot(travel.world(), medium)) {
            laid.add_leg(leg);
            continue;
        }
        Draper draper(travel, medium, points);
        // A change of medium starts or ends on the surface, if the line from there to its other end is free.
        const auto placed = [&](const Vec3& end, const Route::Step* step, const Vec3* other) {
            if (step == nullptr || step->link != no_link) return end;
            const Vec3 lower = draper.on_surface(end);
            return first_obstruction(travel.world().cells, lower, *other) ? end : lower;
        };
        const bool is_last = number == route.steps.size();
        points.assign(1, number == 0 ? leg.front() : placed(leg.front(), &route.steps[number - 1], leg.data() - 1));
        for (std::size_t i = 1; i + 1 < leg.size(); ++i) draper.drape(leg[i - 1], leg[i], draper.on_surface(leg[i]));
        draper.drape(leg[leg.size() - 2], leg.back(),
                     is_last ? leg.back() : placed(leg.back(), &route.steps[number], &leg.back() + 1));
        draper.even_out();
        laid.add_leg(points);
    }
    laid.close();
    return laid;
}

}  // namespace nav::detail
