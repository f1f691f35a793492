#include "inspect/explain/blockage.h"

#include <map>

#include "inspect/explain/ground_blockage.h"
#include "query/graph/endpoint.h"

namespace nav::detail {
namespace {

/// Two convex shapes come nearest, or meet, at an edge of one of them, so it is enough to test the edges.
double distance_between(const Bounds& box, const Triangle& t) {
    if (clip_segment(t.a, t.b, box) || clip_segment(t.b, t.c, box) || clip_segment(t.c, t.a, box)) return 0;
    double least = Bounds::infinity;
    for (const Vec3& vertex : {t.a, t.b, t.c}) least = std::min(least, distance(vertex, nearest_in(box, vertex)));
    for (int axis = 0; axis < 3; ++axis) {
        for (int from = 0; from < 8; ++from) {
            const int to = from | 1 << axis;
            if (to != from)
                least = std::min(least, closest_approach(corner_of(box, from), corner_of(box, to), t).distance);
        }
    }
    return least;
}

/// The least distance to each part of a level, by its file, node and piece.
using SourceDistances = std::map<std::array<std::string, 3>, double>;

/// Adds the sources of the triangles nearer than `reach` to `cube`, and returns whether there were any.
bool add_sources(const Collision& collision, const AbsentPieces& absent, const Bounds& cube, double reach,
                 const Vec3& point, SourceDistances& sources) {
    bool any = false;
    collision.for_each_sourced(absent, cube.grown(reach), [&](const Triangle& triangle, const TriangleSource& source) {
        if (distance_between(cube, triangle) >= reach) return;
        double& least = sources.try_emplace({source.file, source.part, source.piece}, Bounds::infinity).first->second;
        least = std::min(least, distance_to(point, triangle));
        any = true;
    });
    return any;
}

/// Returns the sublevels, loaded or not, with a volume that holds the point.
std::vector<std::string> sublevels_at(const WorldState& world, const Vec3& point) {
    std::vector<std::string> names;
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        if (std::ranges::any_of(sublevel.volumes, [&](const Bounds& volume) { return volume.contains(point); })) {
            names.push_back(sublevel.name);
        }
    }
    return names;
}

/// Returns whether a chunk with no collision triangles is within the default snap distance of the point's voxel.
bool lacks_collision_near(const WorldState& world, const Vec3& point) {
    const double reach = default_snap_of(world.agent) + world.agent.voxel_size;
    const auto is_near = [&](const Bounds& volume) { return volume.grown(reach).contains(point); };
    return std::ranges::any_of(world.chunks, [&](const auto& loaded) {
        return !loaded->collision && std::ranges::any_of(loaded->chunk.volumes, is_near);
    });
}

/// Of two causes, the one of lower rank is given.
int rank_of_cause(Blockage::Cause cause) {
    const bool is_vague = cause == Blockage::Cause::unseeded || cause == Blockage::Cause::unknown;
    return static_cast<int>(cause) + (is_vague ? 256 : 0);
}

bool covers_voxel(const Chunk& chunk, const Voxel& voxel) {
    return std::ranges::any_of(chunk.coverage, [&](const VoxelBox& box) { return box.contains(voxel); });
}

bool has_triangles_for(const WorldState& world, const Voxel& voxel) {
    return std::ranges::any_of(
        world.chunks, [&](const auto& loaded) { return loaded->collision && covers_voxel(loaded->chunk, voxel); });
}

/// An obstacle comes before all that the survey finds but triangles in the body's way.
Blockage walker_blockage(const WorldState& world, GroundSurvey& survey, const Vec3& feet, const Vec3& point) {
    Blockage blockage = find_ground_blockage(world, survey, feet, point);
    blockage.by_obstacle = obstacle_blocks(world, voxel_at(feet / world.agent.voxel_size));
    if (!blockage.by_obstacle || blockage.cause == Blockage::Cause::geometry) return blockage;
    return {.cause = Blockage::Cause::obstacle, .by_obstacle = true};
}

/// For a walker, this is only for a voxel that has no triangles to survey.
Blockage::Cause cause_at(const WorldState& world, const Voxel& voxel, const Vec3& point, SourceDistances& sources) {
    const AgentProfile& agent = world.agent;
    const Bounds cube{corner_of(voxel) * agent.voxel_size, (corner_of(voxel) + Vec3{1, 1, 1}) * agent.voxel_size};
    std::optional<Blockage::Cause> cause;
    for (const auto& loaded : world.chunks) {
        if (!covers_voxel(loaded->chunk, voxel)) continue;
        if (!loaded->collision) {
            cause = Blockage::Cause::unknown;
            continue;
        }
        // The rasteriser errs towards blocked, so a triangle a little too far away may be the cause.
        for (const double reach : {agent.keep_out(), agent.keep_out() + agent.voxel_size / 2}) {
            if (add_sources(*loaded->collision, *world.absent_pieces, cube, reach, point, sources))
                return Blockage::Cause::geometry;
        }
        cause = cause.value_or(Blockage::Cause::unseeded);
    }
    if (cause && obstacle_blocks(world, voxel)) return Blockage::Cause::obstacle;
    return cause.value_or(sublevels_at(world, centre_of(cube)).empty() ? Blockage::Cause::outside
                                                                       : Blockage::Cause::not_loaded);
}

}  // namespace

bool obstacle_blocks(const WorldState& world, const Voxel& voxel) {
    const auto blocks = [&](const PlacedObstacle& obstacle) { return obstacle.blocks_any(VoxelBox::cube(voxel, 1)); };
    return std::ranges::any_of(*world.obstacles, blocks);
}

Blockage find_blockage(const WorldState& world, std::span<const Voxel> voxels, const Vec3& point) {
    Blockage blockage;
    SourceDistances sources;
    std::optional<GroundSurvey> survey;
    if (world.agent.walk) survey.emplace(world);
    for (const Voxel& voxel : voxels) {
        const Blockage own = survey && has_triangles_for(world, voxel)
                                 ? walker_blockage(world, *survey, centre_of(voxel) * world.agent.voxel_size, point)
                                 : Blockage{cause_at(world, voxel, point, sources)};
        for (const auto& [file, node, away, piece] : own.blockers) {
            double& least = sources.try_emplace({file, node, piece}, away).first->second;
            least = std::min(least, away);
        }
        if (rank_of_cause(own.cause) < rank_of_cause(blockage.cause)) {
            blockage.cause = own.cause;
            blockage.measurement = own.measurement;
        }
        blockage.by_obstacle = blockage.by_obstacle || obstacle_blocks(world, voxel);
    }
    for (const auto& [source, away] : sources) blockage.blockers.push_back({source[0], source[1], away, source[2]});
    std::ranges::stable_sort(blockage.blockers, {}, &Blocker::distance);
    return blockage;
}

PointReport examine_point(const WorldState& world, const Vec3& point) {
    using State = PointReport::State;
    PointReport report{.sublevels = sublevels_at(world, point), .lacks_collision = lacks_collision_near(world, point)};
    if (Endpoint(world, point).place) return report;
    if (const Whereabouts where = whereabouts(world, point); where != Whereabouts::loaded) {
        report.state = where == Whereabouts::outside ? State::outside : State::not_loaded;
        return report;
    }
    const Voxel voxel = voxel_at(point / world.agent.voxel_size);
    report.state = State::blocked;
    if (world.agent.walk && has_triangles_for(world, voxel)) {
        GroundSurvey survey(world);
        report.blockage = with_narrowness(survey, walker_blockage(world, survey, point, point), point);
    } else {
        report.blockage = find_blockage(world, {&voxel, 1}, point);
    }
    return report;
}

}  // namespace nav::detail
