#include "query/graph/draping.h"

#include "world/graph/ground/ground.h"
#include "world/graph/ray.h"

namespace nav::detail {

/// Lays one leg on the surface, into the draper's points.
class Draper::Leg {
public:
    Leg(const Travel& travel, std::uint32_t medium, Draper& draper)
        : travel_(travel),
          medium_(medium),
          ground_(travel.world()),
          up_(ground_.up()),
          points_(draper.points_),
          bands_(draper.bands_[0]),
          next_bands_(draper.bands_[1]),
          heights_(draper.heights_) {}

    [[nodiscard]] Vec3 on_surface(const Vec3& point) const {
        const std::optional<double> height = ground_.height_at(point);
        const Vec3 moved = height ? ground_.moved_to_height(point, *height) : point;
        return is_allowed(std::array{point, moved}) ? moved : point;
    }

    /// The last of the points, and `end`, are the leg's ends, perhaps at other heights in their bands.
    void drape(std::span<const Vec3> leg, const Vec3& end) {
        survey(leg[0], leg[1], bands_);
        for (std::size_t i = 1; i + 1 < leg.size(); ++i) {
            survey(leg[i], leg[i + 1], next_bands_);
            lay(leg[i - 1], leg[i], placed_bend(leg[i], ground_.level_distance(leg[i - 1], leg[i])));
            bands_.swap(next_bands_);
        }
        lay(leg[leg.size() - 2], leg.back(), end);
    }

private:
    /// Leaves `bands` empty if no walk joins the two. Only a search over boxes gives such a segment, where it has
    /// pulled a straight line along the band's very edge. That line is in free space, and is kept as it is.
    void survey(const Vec3& start, const Vec3& goal, std::vector<BandStretch>& bands) const {
        if (ground_.survey(start, goal, bands)) return;
        // A search may have tested the segment from its other end.
        const auto& [back_from, back_to] = std::tie(goal, start);
        if (!ground_.survey(back_from, back_to, bands)) return bands.clear();
        const double length = ground_.level_distance(start, goal);
        std::ranges::reverse(bands);
        double end = length;
        for (BandStretch& stretch : bands) {
            stretch = stretch.at(std::exchange(end, stretch.from));
            stretch.from = length - stretch.from;
            stretch.gain = -stretch.gain;
        }
    }

    /// Puts a bend on the surface, or as near to it as the bands on both sides allow. `before` is the length in plan of
    /// the segment that leads to it.
    [[nodiscard]] Vec3 placed_bend(const Vec3& bend, double before) const {
        if (bands_.empty() || next_bands_.empty()) return bend;
        // The line would otherwise have to rise almost straight up to a band that begins within this many voxels.
        constexpr double nearby = 1;
        BandStretch room = next_bands_.front();
        const double surface = room.slopes ? ground_.height_at(bend).value_or(room.surface) : room.surface;
        const auto narrow_to = [&](const BandStretch& band) {
            if (std::min(room.high, band.high) - std::max(room.low, band.low) < 2 * inset) return false;
            room.low = std::max(room.low, band.low);
            room.high = std::min(room.high, band.high);
            return true;
        };
        if (!narrow_to(bands_.back())) return bend;
        for (std::size_t i = bands_.size() - 1; i > 0 && bands_[i].from > before - nearby; --i) {
            if (!narrow_to(bands_[i - 1].at(bands_[i].from))) break;
        }
        for (std::size_t i = 1; i < next_bands_.size() && next_bands_[i].from < nearby; ++i) {
            if (!narrow_to(next_bands_[i])) break;
        }
        Vec3 placed = bend;
        placed[up_] = std::clamp(surface, room.low + inset, room.high - inset);
        return is_allowed(std::array{bend, placed}) ? placed : bend;
    }

    /// The last of the points, and `end`, are `from` and `to` at other heights.
    void lay(const Vec3& from, const Vec3& to, const Vec3& end) {
        const double length = ground_.level_distance(from, to);
        const auto try_line = [&](std::span<const HeightLine::Bend> bends, const Vec3& last) {
            const std::size_t begun = points_.size();
            for (const auto& [along, height] : bends) add(ground_.point_along(from, to, along, height));
            add(last);
            if (is_allowed(std::span(points_).subspan(begun - 1))) return true;
            points_.resize(begun);
            return false;
        };
        if (!bands_.empty() &&
            try_line(heights_.near_surface({bands_, points_.back()[up_], {length, end[up_]}}, ground_.step() / 2), end))
            return;
        // The search has priced the line that only keeps to the band, or else the straight one.
        add(from);
        if (!bands_.empty()) try_line(heights_.within_bands({bands_, from[up_], {length, to[up_]}}), to);
        add(to);
        add(end);
    }

    [[nodiscard]] bool is_allowed(std::span<const Vec3> line) const {
        const auto is_forbidden = [&](const Vec3& a, const Vec3& b) {
            return travel_.flight_cost(a, b, medium_) == Travel::forbidden;
        };
        return travel_.world().areas->plain() || std::ranges::adjacent_find(line, is_forbidden) == line.end();
    }

    void add(const Vec3& point) {
        if (point != points_.back()) points_.push_back(point);
    }

    const Travel& travel_;
    std::uint32_t medium_;
    Ground ground_;
    int up_;
    std::vector<Vec3>& points_;
    std::vector<BandStretch>& bands_;
    std::vector<BandStretch>& next_bands_;
    HeightLine& heights_;
};

const Route& Draper::drape(const Travel& travel, const Route& route) {
    laid_.clear();
    laid_.first_medium = route.first_medium;
    for (std::size_t number = 0; number <= route.steps.size() && !route.points.empty(); ++number) {
        if (number > 0) laid_.add_step(route.steps[number - 1]);
        const std::span<const Vec3> leg = route.leg(number);
        const std::uint32_t medium = route.medium_of_leg(travel, number);
        if (leg.size() < 2 || !is_afoot(travel.world(), medium)) {
            laid_.add_leg(leg);
            continue;
        }
        Leg walked(travel, medium, *this);
        // A change of medium starts or ends on the surface, if the line from there to its other end is free.
        const auto placed = [&](const Vec3& end, const Route::Step* step, const Vec3* other) {
            if (step == nullptr || step->link != no_link) return end;
            const Vec3 lower = walked.on_surface(end);
            return first_obstruction(travel.world().cells, lower, *other) ? end : lower;
        };
        const bool is_last = number == route.steps.size();
        points_.assign(1, number == 0 ? leg.front() : placed(leg.front(), &route.steps[number - 1], leg.data() - 1));
        walked.drape(leg, is_last ? leg.back() : placed(leg.back(), &route.steps[number], &leg.back() + 1));
        laid_.add_leg(points_);
    }
    laid_.close();
    return laid_;
}

}  // namespace nav::detail
