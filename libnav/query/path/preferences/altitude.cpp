#include "query/path/preferences/altitude.h"

#include "query/graph/ends.h"
#include "query/graph/up.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// The most height that a leg gains or loses for each unit of its former length.
constexpr double steepest_climb = 2;
/// A station that moves keeps this many voxels from its floor and its ceiling.
constexpr double headroom = 0.5;
/// No volume is as tall as this many voxels.
constexpr double whole_lattice = 2.0 * voxel_limit;

}  // namespace

void AltitudeShaper::shape(std::vector<Vec3>& points, const AltitudeBand& band, const WorldState& world,
                           SightTest& sees) {
    world_ = &world;
    up_ = up_of(world);
    const double low = std::min(band.min / world.agent.voxel_size, whole_lattice);
    const double high = std::min(band.max / world.agent.voxel_size, whole_lattice);
    stations_.lay(points, std::clamp(high / 4, 1.5, 4.0), sees);
    if (stations_.size() < 3) return;

    // The margin allows for the ground between stations. A voxel of play remains, so that the leg does not follow
    // every step of the voxels.
    const double margin = std::min(2.0, (high - low - 1) / 2);
    find_ground({low + margin, high - margin});
    find_ceilings();
    limit_slopes();
    skip_narrow_dips();
    skip_brief_visits();
    if (std::ranges::none_of(columns_, [](const Column& column) { return column.wanted.has_value(); })) return;
    pull_taut();
    stations_.make_clear();
    stations_.write(points, [](std::size_t, std::size_t, double deviation) { return deviation < 0.25; });
}

void AltitudeShaper::find_ground(const Heights& band) {
    const double voxel_size = world_->agent.voxel_size;
    // Blocked voxels reach above the ground by radius + clearance, and on average by half a voxel more.
    const double blocked_depth = world_->agent.keep_out() / voxel_size + 0.5;
    columns_.clear();
    for (std::size_t i = 0; i < stations_.size(); ++i) {
        const Vec3& home = stations_[i].home;
        Column& column = columns_.emplace_back(Column{dot(home, up_), {}, {}});
        const double drop =
            first_obstruction(world_->cells, home, home - up_ * whole_lattice).value_or(1) * whole_lattice;
        const double floor = std::round(column.home - drop);
        column.open.low = affordable_height(i, std::min(column.home, floor + headroom));
        // The bottom of the loaded volumes is no ground.
        const Vec3 below = home + up_ * (floor - 0.5 - column.home);
        if (whereabouts(*world_, centre_of(voxel_at(below)) * voxel_size) != Whereabouts::loaded) continue;
        const double ground = floor - blocked_depth;
        column.wanted = {ground + band.low, std::max(ground + band.high, floor + 2 * headroom)};
    }
}

void AltitudeShaper::find_ceilings() {
    double top = -Bounds::infinity;
    for (const Column& column : columns_) top = std::max({top, column.home, column.allowed().low});
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const Vec3& home = stations_[i].home;
        Column& column = columns_[i];
        const double reach = top + 2 * headroom - column.home;
        const double rise = first_obstruction(world_->cells, home, home + up_ * reach).value_or(1) * reach;
        column.open.high = affordable_height(i, column.home + std::max(0.0, rise - headroom));
    }
    for (Column* end : {&columns_.front(), &columns_.back()}) end->open = {end->home, end->home};
}

/// Returns the height nearest to `height` that the station gets to without entering another medium or a dearer area.
double AltitudeShaper::affordable_height(std::size_t station, double height) {
    const Stations::Station& own = stations_[station];
    const double home = columns_[station].home;
    const auto affords = [&](double move) { return stations_.affords(own.home, own.home + up_ * move, own.dearest); };
    double too_far = height - home;
    if (affords(too_far)) return height;
    double good = 0;
    while (std::abs(too_far - good) > headroom / 2) {
        const double middle = (good + too_far) / 2;
        (affords(middle) ? good : too_far) = middle;
    }
    return home + good - std::clamp(good, -headroom, headroom);
}

/// Narrows each column to the heights from which the others are in reach. The leg's own heights always are.
void AltitudeShaper::limit_slopes() {
    const auto limit = [&](std::size_t own, std::size_t beside) {
        const double change = steepest_climb * std::abs(stations_[own].along - stations_[beside].along);
        Heights& open = columns_[own].open;
        open.low = std::max(open.low, columns_[beside].open.low - change);
        open.high = std::min(open.high, columns_[beside].open.high + change);
    };
    for (std::size_t i = 1; i < columns_.size(); ++i) limit(i, i - 1);
    for (std::size_t i = columns_.size() - 1; i > 0; --i) limit(i - 1, i);
    for (Column& column : columns_) {
        if (!column.wanted) continue;
        column.wanted = {std::max(column.wanted->low, column.open.low),
                         std::min(column.wanted->high, column.open.high)};
        if (column.wanted->low > column.wanted->high) column.wanted.reset();
    }
}

/// Gives up the band where it lies too far below that of the stations nearby, as in a street between two roofs.
void AltitudeShaper::skip_narrow_dips() {
    for (const bool forwards : {true, false}) {
        double least = -Bounds::infinity;
        double last_along = 0;
        for (std::size_t step = 0; step < columns_.size(); ++step) {
            const std::size_t i = forwards ? step : columns_.size() - 1 - step;
            least -= steepest_climb * std::abs(stations_[i].along - std::exchange(last_along, stations_[i].along));
            std::optional<Heights>& wanted = columns_[i].wanted;
            if (!wanted) continue;
            least = wanted->low = std::max(least, wanted->low);
            if (wanted->low > wanted->high) wanted.reset();
        }
    }
}

/// Gives up each stretch in the band that is shorter than the climb or the dive to get to it.
void AltitudeShaper::skip_brief_visits() {
    for (std::size_t first = 0, end = 0; first < columns_.size(); first = end + 1) {
        double least_move = Bounds::infinity;
        for (end = first; end < columns_.size() && columns_[end].wanted; ++end) {
            const Heights wanted = columns_[end].allowed();
            least_move =
                std::min(least_move, std::max(wanted.low - columns_[end].home, columns_[end].home - wanted.high));
        }
        if (end == first || stations_[end - 1].along - stations_[first].along >= least_move) continue;
        for (std::size_t i = first; i < end; ++i) columns_[i].wanted.reset();
    }
}

/// Gives the stations the heights of a string that is pulled taut through what each allows.
void AltitudeShaper::pull_taut() {
    double height = columns_.front().home;
    for (std::size_t bend = 0; bend + 1 < columns_.size();) {
        const auto run_to = [&](std::size_t i) { return stations_[i].along - stations_[bend].along; };
        // The string can leave the bend at any slope between these two, each of which one station sets.
        Heights slopes;
        std::size_t sets_low = bend + 1;
        std::size_t sets_high = bend + 1;
        bool bends_up = false;
        for (std::size_t i = bend + 1; i < columns_.size(); ++i) {
            const Heights allowed = columns_[i].allowed();
            const double run = std::max(run_to(i), 1e-12);
            const Heights own{(allowed.low - height) / run, (allowed.high - height) / run};
            bends_up = own.low > slopes.high;
            if (bends_up || own.high < slopes.low) break;
            if (own.low >= slopes.low) std::tie(slopes.low, sets_low) = std::pair(own.low, i);
            if (own.high <= slopes.high) std::tie(slopes.high, sets_high) = std::pair(own.high, i);
        }
        const std::size_t next = bends_up ? sets_high : sets_low;
        const double slope = bends_up ? slopes.high : slopes.low;
        for (std::size_t i = bend + 1; i <= next && i + 1 < columns_.size(); ++i)
            move_to_height(i, height + slope * run_to(i));
        height += slope * run_to(next);
        bend = next;
    }
}

void AltitudeShaper::move_to_height(std::size_t station, double height) {
    const double move = height - columns_[station].home;
    if (std::abs(move) > touching) stations_[station].at = stations_[station].home + up_ * move;
}

}  // namespace nav::detail
