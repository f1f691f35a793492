#include "query/path/waypoints.h"

#include "geometry/distance.h"
#include "query/path/staleness.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

void add_tile_entries(const Travel& travel, std::span<const Vec3> leg, std::uint32_t medium,
                      std::vector<Vec3>& points) {
    // A route that passes a corner of a tile enters several within a few voxels.
    constexpr double shortest_leg = 16;
    const WorldState& world = travel.world();
    const auto can_start = [&](const Voxel& voxel) {
        const AreaId area = area_at(world, voxel);
        return world.cells.is_free(voxel) && travel.multiplier(area) != Travel::forbidden &&
               travel.medium_of(area) == medium;
    };
    for (std::size_t i = 1; i < leg.size(); ++i) {
        const Vec3& a = leg[i - 1];
        const Vec3& b = leg[i];
        for (Slot slot = world.cells.find(voxel_at(a)); slot != no_slot;) {
            const auto within = clip_segment(a, b, bounds_of(world.cells[slot].node()).grown(inset));
            if (!within || within->to >= 1) break;
            const Vec3 point = lerp(a, b, within->to);
            const double apart = std::min(distance(point, points.back()), distance(point, leg.back()));
            if (apart >= shortest_leg && can_start(voxel_at(point))) points.push_back(point);
            slot = world.cells.find(voxel_at(point));
        }
    }
}

}  // namespace

void pick_waypoints(const Travel& travel, const Route& route, Route& waypoints) {
    waypoints.clear();
    waypoints.first_medium = route.first_medium;
    for (std::size_t number = 0; number <= route.steps.size(); ++number) {
        if (number > 0) waypoints.add_step(route.steps[number - 1]);
        const std::span<const Vec3> leg = route.leg(number);
        waypoints.points.push_back(leg.front());
        add_tile_entries(travel, leg, route.medium_of_leg(travel, number), waypoints.points);
        if (leg.size() > 1) waypoints.points.push_back(leg.back());
    }
}

std::optional<Path> transition_leg(const WorldState& world, std::span<const PathTransition> transitions,
                                   std::size_t leg) {
    const auto step = std::ranges::find(transitions, leg, &PathTransition::point);
    if (step == transitions.end() || !still_works(world, *step)) return std::nullopt;
    Path path;
    path.status = PathStatus::found;
    world.stamp(path);
    path.points = {step->from, step->to};
    path.transitions.emplace_back(*step).point = 0;
    path.cost = step->cost;
    return path;
}

PathOptions options_for_leg(PathOptions options, std::size_t leg) {
    Traveller& traveller = options.traveller;
    if (leg == 0 || traveller.medium.empty()) return options;
    if (!traveller.mediums.empty()) traveller.mediums.push_back(traveller.medium);
    traveller.medium.clear();
    return options;
}

}  // namespace nav::detail
