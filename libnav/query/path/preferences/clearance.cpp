#include "query/path/preferences/clearance.h"

#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// A straighter line may give up this many voxels of clearance.
constexpr double leeway_tolerance = 0.25;

}  // namespace

void ClearanceShaper::shape(std::vector<Vec3>& points, double clearance, bool keeps_heights, const WorldState& world,
                            SightTest& sees) {
    // Blocked voxels already hold all space within radius + clearance of the geometry.
    const double beyond = std::min<double>((clearance - world.agent.keep_out()) / world.agent.voxel_size, tile_size);
    if (beyond <= 0) return;
    world_ = &world;
    wanted_ = beyond + leeway_tolerance;
    // Stations spread apart as they move round a corner, and the second round fills the gaps.
    for (int round = 0; round < 2; ++round) {
        stations_.lay(points, std::clamp(wanted_ / 2, 1.0, 3.0), sees);
        if (stations_.size() < 3) return;
        distances_.assign(stations_.size(), 0);
        for (std::size_t i = 1; i + 1 < stations_.size(); ++i) move_into_the_open(i);
        stations_.make_clear();
        stations_.write(points, [&](std::size_t first, std::size_t last, double deviation) {
            return deviation < leeway_tolerance / 2 || ((!keeps_heights || deviation < 1) && is_as_clear(first, last));
        });
    }
}

/// Climbs the distance from blocked voxels, within the plane across the leg.
void ClearanceShaper::move_into_the_open(std::size_t station) {
    constexpr int most_steps = 12;
    Stations::Station& own = stations_[station];
    const Vec3 heading = direction_of(direction_of(own.home - stations_[station - 1].home) +
                                      direction_of(stations_[station + 1].home - own.home));
    const auto across = [&](const Vec3& way) { return way - heading * dot(way, heading); };
    // A leg leaves its ends gradually, so that a short one makes no wide detour.
    const double farthest = 2 * std::min(own.along, stations_[stations_.size() - 1].along - own.along);

    Leeway here = leeway(own.at);
    Vec3 way = across(here.away);
    double stride = Bounds::infinity;
    for (int step = 0; step < most_steps && here.distance < wanted_ - 0.01 && stride > 0.05; ++step) {
        if (length(way) < 0.05) break;
        // A step within the free ball, or of less than a voxel, cannot pass through a wall.
        const double move = std::min({stride, (wanted_ - here.distance) / length(way), std::max(here.distance, 0.9)});
        const Vec3 trial = own.at + direction_of(way) * move;
        const Leeway there = leeway(trial);
        if (there.distance > here.distance + 0.02 * move && distance(trial, own.home) <= farthest &&
            stations_.affords(own.home, trial, own.dearest)) {
            own.at = trial;
            here = there;
            way = across(here.away);
            continue;
        }
        // Another surface has become the nearest, so the way on leads away from both, unless they face each other.
        const Vec3 between = direction_of(way) + direction_of(across(there.away));
        way = length(between) > 0.5 && dot(way, there.away) < 0.9 * length(way) ? direction_of(between)
                                                                                : across(here.away);
        stride = move / 2;
    }
    distances_[station] = here.distance;
}

/// Whether the line between two stations passes each of those in between with about as much room as that one has.
bool ClearanceShaper::is_as_clear(std::size_t first, std::size_t last) {
    const Vec3 from = stations_[first].at;
    const Vec3 line = stations_[last].at - from;
    for (std::size_t i = first + 1; i < last; ++i) {
        const double share = std::clamp(dot(stations_[i].at - from, line) / std::max(dot(line, line), 1e-12), 0.0, 1.0);
        const double least = distances_[i] - leeway_tolerance;
        if (least > 0 && leeway_at(*world_, from + line * share, distances_[i]).distance < least) return false;
    }
    return true;
}

}  // namespace nav::detail
