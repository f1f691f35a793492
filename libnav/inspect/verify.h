#pragma once

#include <optional>
#include <span>

#include "nav/query.h"
#include "world/graph/free_segment.h"

namespace nav::detail {

struct Violation {
    enum class Kind : std::uint8_t {
        clearance,  ///< Nearer than radius + clearance to a triangle.
        voxel,      ///< Through a blocked voxel, or out of the volumes.
    };
    Kind kind = Kind::clearance;
    std::size_t segment = 0;  ///< From `points[segment]` to the next.
    Vec3 at;
    double distance = 0;  ///< To the triangle; 0 for a voxel.
};

/// Checks a path against the collision triangles and the voxels, without the finders' own sight test. Throws
/// `Failure` when a chunk that was baked from triangles lacks its collision file, or that file is damaged. A path whose
/// `sight` was cast at the triangles may pass through blocked voxels, so of those only the volumes are checked.
std::optional<Violation> verify_path(const Snapshot& world, std::span<const Vec3> points, Sight sight = Sight::octree);
/// The same for the segments that are flown. Of a transition, both ends must be free.
std::optional<Violation> verify_path(const Snapshot& world, const Path& path);

}  // namespace nav::detail
