#include "inspect/verify/verify.h"

#include "base/failure.h"
#include "format/annotations.h"
#include "inspect/verify/footing.h"
#include "query/path/staleness.h"
#include "voxel/profile.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

std::optional<Violation> check_clearance(const WorldState& world, const Vec3& a, const Vec3& b) {
    const double least = world.agent.keep_out() - verify_tolerance * world.agent.voxel_size;
    const BodyAxis body = body_axis_of(world.agent);
    const Vec3 middle = (body.low + body.high) / 2;
    const double reach = world.agent.keep_out() + distance(body.low, middle);
    std::optional<Violation> worst;
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->find_along(
            *world.absent_pieces, a + middle, b + middle, reach, [&](const Triangle& triangle) {
                if (!clip_segment(a + middle, b + middle, bounds_of(triangle).grown(reach))) return false;
                const Approach approach = closest_approach(a, b, body.low, body.high, triangle);
                if (approach.distance < (worst ? worst->distance : least)) {
                    worst = {Violation::Kind::clearance, 0, lerp(a, b, approach.along), approach.distance};
                }
                return false;
            });
    }
    return worst;
}

std::optional<Violation> check_voxels(const WorldState& world, const Vec3& a, const Vec3& b, Sight sight) {
    const Vec3 from = a / world.agent.voxel_size;
    const Vec3 to = b / world.agent.voxel_size;
    std::vector<Stretch> covered;
    if (sight == Sight::octree) {
        covered = free_stretches(world.cells, from, to);
    } else {
        for (const auto& loaded : world.chunks) {
            for (const VoxelBox& volume : loaded->chunk.coverage) {
                const auto inside = clip_segment(from, to, bounds_of(volume).grown(verify_tolerance));
                if (inside) covered.push_back(*inside);
            }
        }
    }
    const auto gap = first_gap(covered);
    if (!gap) return std::nullopt;
    return Violation{Violation::Kind::voxel, 0, lerp(a, b, (gap->from + gap->to) / 2)};
}

/// A leg is in the medium that the transitions at its ends name or, where a game has named none, in that of its start.
bool is_leg_afoot(const WorldState& world, const Path& path, std::size_t leg, const Vec3& start) {
    if (!world.areas->has_ground_layer()) return world.agent.walk.has_value();
    if (leg > 0 && !path.transitions[leg - 1].to_medium.empty())
        return path.transitions[leg - 1].to_medium == ground_medium;
    if (leg < path.transitions.size() && !path.transitions[leg].from_medium.empty())
        return path.transitions[leg].from_medium == ground_medium;
    if (!is_finite(start)) return false;
    const std::optional<Place> place = place_at(world.cells, start / world.agent.voxel_size);
    return place && is_afoot(world, (*world.areas)[world.area_of(place->box)].medium);
}

std::optional<Violation> check_arc(const WorldState& world, const Path& path, const PathTransition& leap) {
    if (leap.arc.empty() || leap.point + 1 >= path.points.size()) return std::nullopt;
    // An arc that misses the path's own points leaves the walker to get there in a straight line.
    std::vector<Vec3> line{path.points[leap.point]};
    line.insert(line.end(), leap.arc.begin(), leap.arc.end());
    line.push_back(path.points[leap.point + 1]);
    if (!std::ranges::all_of(line, is_finite)) return Violation{Violation::Kind::voxel, leap.point, line.front()};
    for (std::size_t i = 1; i < line.size(); ++i) {
        if (auto violation = check_clearance(world, line[i - 1], line[i])) {
            violation->segment = leap.point;
            return violation;
        }
    }
    return std::nullopt;
}

std::optional<Violation> check_leg(const WorldState& state, std::span<const Vec3> points, Sight sight, bool afoot,
                                   const VerifyOptions& options) {
    for (const auto& loaded : state.chunks) {
        if (options.collision && loaded->chunk.from_triangles && !loaded->collision) {
            fail(ErrorCode::needs_collision, "sublevel \"{}\": paths cannot be verified without its collision file",
                 loaded->chunk.sublevel);
        }
    }
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        if (!is_finite(points[i]) || !is_finite(points[i + 1])) return Violation{Violation::Kind::voxel, i, points[i]};
        auto violation = options.collision ? check_clearance(state, points[i], points[i + 1]) : std::nullopt;
        if (!violation && afoot && options.collision) violation = check_footing(state, points[i], points[i + 1]);
        if (!violation) violation = check_voxels(state, points[i], points[i + 1], sight);
        if (violation) {
            violation->segment = i;
            return violation;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Violation> verify_path(const Snapshot& world, std::span<const Vec3> points, Sight sight,
                                     const VerifyOptions& options) {
    const WorldState& state = Access::state(world);
    return check_leg(state, points, sight, keeps_to_ground(state.agent), options);
}

std::optional<Violation> verify_path(const Snapshot& world, const Path& path, const VerifyOptions& options) {
    const WorldState& state = Access::state(world);
    std::size_t first = 0;
    for (std::size_t leg = 0; leg <= path.transitions.size() && first < path.points.size(); ++leg) {
        const std::size_t end = leg < path.transitions.size() ? path.transitions[leg].point + 1 : path.points.size();
        if (end <= first || end > path.points.size())
            fail_argument("a path's transitions must be at its points, in order");
        // A leg of one point, between two transitions, is tested as a segment of no length.
        const std::array stay{path.points[first], path.points[first]};
        const std::span<const Vec3> points = std::span(path.points).subspan(first, end - first);
        if (auto violation = check_leg(state, points.size() > 1 ? points : std::span<const Vec3>(stay), path.sight,
                                       is_leg_afoot(state, path, leg, points.front()), options)) {
            violation->segment += first;
            return violation;
        }
        if (options.collision && leg < path.transitions.size()) {
            if (auto violation = check_arc(state, path, path.transitions[leg])) return violation;
        }
        first = end;
    }
    return std::nullopt;
}

}  // namespace nav::detail

namespace nav {

Result<std::optional<Violation>> verify(const Snapshot& world, const Path& path, const VerifyOptions& options) {
    return detail::guarded([&] { return detail::verify_path(world, path, options); });
}

Result<std::optional<std::size_t>> find_break(const Snapshot& world, const Path& path, std::size_t first) {
    return find_break(world, path, first, {});
}

Result<std::optional<std::size_t>> find_break(const Snapshot& world, const Path& path, std::size_t first,
                                              const Traveller& traveller) {
    return detail::guarded([&] { return detail::first_break(detail::Access::state(world), path, first, traveller); });
}

}  // namespace nav
