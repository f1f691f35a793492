#include "world/verify.h"

#include "core/failure.h"
#include "world/world_state.h"

namespace nav::detail {
namespace {

std::optional<Violation> check_clearance(const WorldState& world, const Vec3& a, const Vec3& b) {
    const double least = world.agent.keep_out() - verify_tolerance * world.agent.voxel_size;
    std::optional<Violation> worst;
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->find_along(a, b, world.agent.keep_out(), [&](const Triangle& triangle) {
            if (!clip_segment(a, b, bounds_of(triangle).grown(world.agent.keep_out()))) return false;
            const Approach approach = closest_approach(a, b, triangle);
            if (approach.distance < (worst ? worst->distance : least)) {
                worst = {Violation::Kind::clearance, 0, lerp(a, b, approach.along), approach.distance};
            }
            return false;
        });
    }
    return worst;
}

/// Halves `box` down to the voxels that the segment touches, and notes the stretches in the free ones.
void cover_by_free_voxels(const CellMap& cells, const Vec3& a, const Vec3& b, const VoxelBox& box,
                          std::vector<Stretch>& covered) {
    const auto inside = clip_segment(a, b, bounds_of(box).grown(verify_tolerance));
    if (!inside) return;
    if (box.volume() == 1) {
        if (cells.is_free(box.lo)) covered.push_back(*inside);
        return;
    }
    for (const VoxelBox& half : box.halves()) cover_by_free_voxels(cells, a, b, half, covered);
}

VoxelBox voxels_around(const Vec3& from, const Vec3& to) {
    return VoxelBox::cube(voxel_at(from), 1).joined(VoxelBox::cube(voxel_at(to), 1)).grown(1);
}

std::optional<Violation> check_voxels(const WorldState& world, const Vec3& a, const Vec3& b, Sight sight) {
    const Vec3 from = a / world.agent.voxel_size;
    const Vec3 to = b / world.agent.voxel_size;
    std::vector<Stretch> covered;
    if (sight == Sight::octree) {
        cover_by_free_voxels(world.cells, from, to, voxels_around(from, to), covered);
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

}  // namespace

std::optional<Violation> verify_path(const Snapshot& world, std::span<const Vec3> points, Sight sight) {
    const WorldState& state = Access::state(world);
    for (const auto& loaded : state.chunks) {
        if (loaded->chunk.from_triangles && !loaded->collision) {
            fail("sublevel \"{}\": paths cannot be verified without its collision file", loaded->chunk.sublevel);
        }
    }
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        if (!is_finite(points[i]) || !is_finite(points[i + 1])) return Violation{Violation::Kind::voxel, i, points[i]};
        auto violation = check_clearance(state, points[i], points[i + 1]);
        if (!violation) violation = check_voxels(state, points[i], points[i + 1], sight);
        if (violation) {
            violation->segment = i;
            return violation;
        }
    }
    return std::nullopt;
}

std::optional<Violation> verify_path(const Snapshot& world, const Path& path) {
    std::size_t first = 0;
    for (std::size_t leg = 0; leg <= path.transitions.size() && first < path.points.size(); ++leg) {
        const std::size_t end = leg < path.transitions.size() ? path.transitions[leg].point + 1 : path.points.size();
        const std::array stay{path.points[first], path.points[first]};
        const std::span<const Vec3> points = std::span(path.points).subspan(first, end - first);
        if (auto violation = verify_path(world, points.size() > 1 ? points : std::span<const Vec3>(stay), path.sight)) {
            violation->segment += first;
            return violation;
        }
        first = end;
    }
    return std::nullopt;
}

bool keeps_to_free_voxels(const CellMap& cells, const Vec3& from, const Vec3& to) {
    // With both ends in the world, the work is bounded by its size.
    const auto near_free = [&](const Vec3& end) {
        std::vector<Stretch> covered;
        cover_by_free_voxels(cells, end, end, voxels_around(end, end), covered);
        return !covered.empty();
    };
    if (!near_free(from) || !near_free(to)) return false;
    std::vector<Stretch> covered;
    cover_by_free_voxels(cells, from, to, voxels_around(from, to), covered);
    return !first_gap(covered);
}

}  // namespace nav::detail
