#include "format/chunk.h"

#include "base/failure.h"
#include "geometry/distance.h"
#include "geometry/morton.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

constexpr std::size_t volume_limit = 1024;

}  // namespace

PieceTile PieceTile::of(std::uint64_t code, const TileBits& bits, Effect effect) {
    const Voxel origin = tile_origin(code);
    return {code, TileOctree::from_bits(bits), TileBox::from(bits.hull()).at(origin), effect};
}

Link leap_link(bool is_jump, const Vec3& from, const Vec3& to, const AgentProfile& agent) {
    const char* action = is_jump ? "jump" : "drop";
    // The extra cost keeps a walker from leaping to save a step or two.
    return {action, from, to, action, distance(from, to) + agent.walk.value().height, "", true};
}

std::vector<Vec3> arc_of(const Link& leap, const AgentProfile& agent) {
    const int up = up_axis_of(agent);
    Vec3 over = leap.to;
    over[up] = leap.from[up];
    if (leap.action == "drop") return {leap.from, over, leap.to};

    constexpr int segments = 8;
    const double rise = std::min(distance(leap.from, over), 2 * agent.walk.value().height) / 4 +
                        std::abs(leap.from[up] - leap.to[up]) / 4;
    std::vector<Vec3> arc{leap.from};
    for (int i = 1; i < segments; ++i) {
        const double share = static_cast<double>(i) / segments;
        arc.emplace_back(lerp(leap.from, leap.to, share))[up] += 4 * rise * share * (1 - share);
    }
    arc.push_back(leap.to);
    return arc;
}

Chunk empty_chunk(std::string sublevel, const AgentProfile& agent, std::vector<Bounds> volumes) {
    Chunk chunk{.sublevel = std::move(sublevel), .agent = resolved(agent), .volumes = std::move(volumes)};
    if (chunk.volumes.size() > volume_limit) {
        fail(ErrorCode::limit_exceeded, "sublevel \"{}\": {} volumes are more than the limit of {}", chunk.sublevel,
             chunk.volumes.size(), volume_limit);
    }
    const double reach = (voxel_limit - 1) * chunk.agent.voxel_size;
    const Bounds lattice{{-reach, -reach, -reach}, {reach, reach, reach}};
    std::vector<VoxelBox> boxes;
    for (const Bounds& volume : chunk.volumes) {
        if (!is_finite(volume.min) || !is_finite(volume.max) || volume.empty()) {
            fail_argument("sublevel \"{}\": volume {} needs finite corners, with min below max", chunk.sublevel,
                          boxes.size() + 1);
        }
        if (!lattice.contains(volume.min) || !lattice.contains(volume.max)) {
            fail(ErrorCode::limit_exceeded,
                 "sublevel \"{}\": volume {} reaches more than {} voxels of size {} from the origin; check the units",
                 chunk.sublevel, boxes.size() + 1, voxel_limit - 1, chunk.agent.voxel_size);
        }
        boxes.push_back(voxels_in(volume, chunk.agent.voxel_size));
    }
    try {
        chunk.coverage = disjoint_cover(boxes);
    } catch (const Failure& failure) {
        fail(failure.code(), "sublevel \"{}\": {}", chunk.sublevel, failure.what());
    }
    return chunk;
}

}  // namespace nav::detail
