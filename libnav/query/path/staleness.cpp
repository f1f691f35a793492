#include "query/path/staleness.h"

#include "base/failure.h"
#include "query/graph/sight.h"
#include "query/graph/travel.h"
#include "world/graph/free_segment.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// A path may graze a blocked voxel, and its points have been rounded since it was found. So a line that fails the
/// exact test gets a second test with a tolerance.
bool can_fly(const WorldState& world, const Vec3& from, const Vec3& to, Sight sight) {
    if (!is_finite(from) || !is_finite(to)) return false;
    const Vec3 a = from / world.agent.voxel_size;
    const Vec3 b = to / world.agent.voxel_size;
    if (!first_obstruction(world.cells, a, b) || keeps_to_free_voxels(world.cells, a, b)) return true;
    if (sight == Sight::octree) return false;
    if (!std::ranges::all_of(world.chunks, [](const auto& loaded) { return loaded->collision != nullptr; }))
        return false;
    PathStats uncounted;
    SightTest sees;
    sees.begin(world, sight, uncounted);
    return sees.cast_at_triangles(a, b, verify_tolerance);
}

/// Returns the first point, from `first` on, whose segment or transition crosses a modifier that has changed for the
/// worse.
std::optional<std::size_t> first_worsened(const WorldState& world, const Path& path, std::size_t first) {
    for (std::size_t i = first; i + 1 < path.points.size(); ++i) {
        const Vec3 a = path.points[i] / world.agent.voxel_size;
        const Vec3 b = path.points[i + 1] / world.agent.voxel_size;
        const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
        const auto worsened = [&](const Vec3& from, const Vec3& to) {
            return world.area_history->worsened_since(path.revision, from, to);
        };
        if (step != path.transitions.end() && !step->link.empty() ? worsened(a, a) || worsened(b, b) : worsened(a, b))
            return i;
    }
    return std::nullopt;
}

double present_cost(const Travel& travel, const Transition& transition) {
    if (transition.link.empty()) return transition.cost;
    for (const std::uint32_t number : travel.links()) {
        const LinkEdge& edge = travel.link(number);
        const Link& link = travel.world().link_of(edge);
        if (link.name == transition.link && (edge.leap == nullptr || link.from == transition.from))
            return travel.describe(edge).cost;
    }
    return Travel::forbidden;
}

/// Whether the traveller may not fly the path now, or would pay more than its `cost`, where that is known.
bool has_become_dearer(const WorldState& world, const Path& path, const Traveller& traveller) {
    Travel travel;
    travel.begin(world, traveller);
    double cost = 0;
    for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
        const Vec3 a = path.points[i] / world.agent.voxel_size;
        const Vec3 b = path.points[i + 1] / world.agent.voxel_size;
        const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
        const std::uint32_t medium = travel.medium_of(area_at(world, voxel_at(lerp(a, b, 0.5))));
        cost += step != path.transitions.end() ? present_cost(travel, *step)
                                               : travel.flight_cost(a, b, medium) * world.agent.voxel_size;
    }
    return cost == Travel::forbidden || (path.cost > 0 && cost > path.cost * (1 + 1e-4));
}

}  // namespace

bool still_works(const WorldState& world, const Transition& transition) {
    if (transition.link.empty()) return can_fly(world, transition.from, transition.to, Sight::octree);
    return std::ranges::any_of(world.link_edges.all(), [&](const LinkEdge& edge) {
        const Link& link = world.link_of(edge);
        return link.name == transition.link && (edge.back ? link.to : link.from) == transition.from &&
               (edge.back ? link.from : link.to) == transition.to;
    });
}

std::optional<std::size_t> first_break(const WorldState& world, const Path& path, std::size_t first,
                                       const Traveller& traveller) {
    if (first >= path.points.size()) return std::nullopt;
    std::optional<std::size_t> worsened =
        std::ranges::all_of(path.points, is_finite) ? first_worsened(world, path, first) : std::nullopt;
    // A path from elsewhere has no revision here, so it may have been found with the modifiers as they are.
    if (worsened && !same_world(path.found_in, world.identity) && !has_become_dearer(world, path, traveller))
        worsened.reset();
    for (std::size_t i = first; i < worsened.value_or(path.points.size() - 1); ++i) {
        const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
        const bool open = step != path.transitions.end()
                              ? still_works(world, *step)
                              : can_fly(world, path.points[i], path.points[i + 1], path.sight);
        if (!open) return i;
    }
    return worsened;
}

}  // namespace nav::detail

namespace nav {

bool Path::stale(const Snapshot& world, std::size_t first) const {
    const detail::WorldState& state = detail::Access::state(world);
    const bool made_by_game = detail::same_world(found_in, {});
    if (!made_by_game && !detail::same_world(found_in, state.identity)) return true;
    if (status != PathStatus::found) return state.revision != revision;
    if (!made_by_game && state.revision == revision) return false;
    // Damaged triangles cannot show that the path is clear. The search for a new path reports the damage.
    const auto broken = detail::guarded([&] { return detail::first_break(state, *this, first); });
    return !broken || broken->has_value();
}

}  // namespace nav
