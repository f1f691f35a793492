#pragma once

#include <span>
#include <string>
#include <vector>

#include "world/graph/world_state.h"

namespace nav::detail {

enum class Cause : std::uint8_t {
    geometry,    ///< Too near the triangles of `blockers`.
    obstacle,    ///< Too near an obstacle.
    not_loaded,  ///< In a sublevel that is not loaded.
    outside,     ///< No volume holds the centre of the voxel.
    unseeded,    ///< Clear of all triangles, and dropped because no seed reaches it.
    unknown,     ///< Blocked, with no collision triangles to say by what.
};

std::string_view to_string(Cause cause);

struct Blocker {
    TriangleSource source;
    /// From the point that was asked about to the source's nearest blocking triangle.
    double distance = 0;
};

struct Blockage {
    Cause cause = Cause::unknown;
    std::vector<Blocker> blockers;  ///< Nearest first.
};

/// Why `voxels`, which are not free, are so. Where they differ, the first `Cause` that applies to any is given.
/// Distances are from `point`. Throws `Failure` on a damaged collision file.
Blockage find_blockage(const WorldState& world, std::span<const Voxel> voxels, const Vec3& point);

/// The sublevels, loaded or not, with a volume that holds the point.
std::vector<std::string> sublevels_at(const WorldState& world, const Vec3& point);

}  // namespace nav::detail
