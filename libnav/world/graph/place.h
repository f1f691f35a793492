#pragma once

#include <optional>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// Points that a query chooses keep this far, in voxels, from the sides of their boxes, so that rounding them to
/// world units, or to floats, leaves them in free space.
constexpr double inset = 1.0 / 256;

/// A point within this many voxels of a free voxel counts as in it.
constexpr double touching = 1e-6;

/// A point in free space.
struct Place {
    BoxRef box;
    Vec3 at;  ///< The point is in lattice units, and within the box.
};

/// Locates a point that is given in lattice units. A point exactly on the face of a free voxel counts as in it.
std::optional<Place> place_at(const CellMap& cells, const Vec3& at);

}  // namespace nav::detail
