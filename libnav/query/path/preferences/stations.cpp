#include "query/path/preferences/stations.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// This bounds the work on a leg of any length.
constexpr double most_stations = 16384;

void retreat_homewards(Stations::Station& station) {
    const double away = distance(station.at, station.home);
    station.at = away <= station.retreat ? station.home : lerp(station.at, station.home, station.retreat / away);
    station.retreat *= 2;
}

}  // namespace

void Stations::lay(std::span<const Vec3> leg, double spacing, SightTest& sees) {
    sees_ = &sees;
    spacing = std::max(spacing, length_of(leg) / most_stations);
    stations_.assign(1, {.home = leg.front(), .at = leg.front(), .dearest = 0, .is_bend = true});
    for (std::size_t i = 1; i < leg.size(); ++i) {
        const double span = distance(leg[i - 1], leg[i]);
        const auto count = static_cast<int>(std::ceil(span / spacing));
        for (int step = 1; step <= count; ++step) {
            const Vec3 home = step == count ? leg[i] : lerp(leg[i - 1], leg[i], static_cast<double>(step) / count);
            Station& before = stations_.back();
            const double stride = span / count;
            const double multiplier = sees.flight_cost(before.home, home) / stride;
            // Rounding can put a stretch that runs along a border on its wrong side.
            const double dearest = multiplier == Bounds::infinity ? 0 : 1.02 * multiplier;
            before.dearest = std::max(before.dearest, dearest);
            stations_.push_back({.home = home,
                                 .along = before.along + stride,
                                 .at = home,
                                 .dearest = dearest,
                                 .is_bend = step == count});
        }
    }
    // Stations stay at home in an area that is far dearer than the rest of the leg, where any detour costs too much.
    double cheapest = Bounds::infinity;
    for (const Station& station : stations_) cheapest = std::min(cheapest, std::max(1.0, station.dearest));
    for (Station& station : stations_) station.dearest = std::min(station.dearest, 4 * cheapest);
}

bool Stations::affords(const Vec3& a, const Vec3& b, double dearest) const {
    return !sees_->weighs() || sees_->flight_cost(a, b) <= dearest * distance(a, b);
}

/// Whether the stations are all at home on one segment of the leg, which needs no test.
bool Stations::follows_leg(std::size_t first, std::size_t last) const {
    for (std::size_t i = first; i <= last; ++i) {
        if (stations_[i].at != stations_[i].home || (stations_[i].is_bend && i != first && i != last)) return false;
    }
    return true;
}

bool Stations::joins(std::size_t first, std::size_t last) const {
    const Station& a = stations_[first];
    const Station& b = stations_[last];
    if (sees_->weighs()) {
        double dearest = 0;
        for (std::size_t i = first; i <= last; ++i) dearest += stations_[i].dearest;
        if (!affords(a.at, b.at, dearest / static_cast<double>(last - first + 1))) return false;
    }
    return (*sees_)(a.at, b.at);
}

void Stations::make_clear() {
    for (std::size_t i = 0; i + 1 < stations_.size();) {
        if (follows_leg(i, i + 1) || joins(i, i + 1)) {
            ++i;
            continue;
        }
        // The station that has moved farther gives way. If that is the first, the line before it is tested again.
        const auto moved = [&](std::size_t number) { return distance(stations_[number].at, stations_[number].home); };
        const bool first_gives_way = moved(i) > moved(i + 1);
        retreat_homewards(stations_[first_gives_way ? i : i + 1]);
        if (first_gives_way) --i;
    }
}

/// Stations that move inwards at a bend can pass each other, which folds the line back on itself for a short way.
void Stations::append_without_folds(std::vector<Vec3>& leg, const Vec3& point) const {
    constexpr double longest_fold = 6;
    while (leg.size() > 1) {
        const Vec3& before = leg[leg.size() - 2];
        const Vec3 in = leg.back() - before;
        const Vec3 out = point - leg.back();
        // The more sharply the line turns back, the longer a fold may be.
        const double reversal = -dot(direction_of(in), direction_of(out));
        const bool folds = std::min(length(in), length(out)) < longest_fold * reversal;
        if (!folds || !sees_->no_costlier(before, leg.back(), point) || !(*sees_)(before, point)) break;
        leg.pop_back();
    }
    leg.push_back(point);
}

/// This is the simplification of Douglas and Peucker (1973), which splits a line at the point farthest from it.
void Stations::write(std::vector<Vec3>& leg, const LineTest& may_replace) {
    if (std::ranges::all_of(stations_, [](const Station& station) { return station.at == station.home; })) return;
    leg.assign(1, stations_.front().at);
    pending_.assign(1, stations_.size() - 1);
    for (std::size_t first = 0; !pending_.empty();) {
        const std::size_t last = pending_.back();
        std::size_t farthest = (first + last) / 2;
        double deviation = 1e-9;
        for (std::size_t i = first + 1; i < last; ++i) {
            const double away = distance_to_segment(stations_[i].at, stations_[first].at, stations_[last].at);
            if (away > deviation) std::tie(deviation, farthest) = std::pair(away, i);
        }
        if (last == first + 1 || follows_leg(first, last) ||
            (joins(first, last) && may_replace(first, last, deviation))) {
            append_without_folds(leg, stations_[last].at);
            first = last;
            pending_.pop_back();
        } else {
            pending_.push_back(farthest);
        }
    }
}

}  // namespace nav::detail
