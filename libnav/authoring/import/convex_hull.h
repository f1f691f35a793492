#pragma once

#include <span>

#include "authoring/import/scene.h"

namespace nav::detail {

/// Returns the surface of the convex hull of at least one finite point. Its vertices are among the points. A point may
/// lie outside it by a millionth of the hull's size. Points in one plane give a polygon, and points on one line give a
/// triangle of no area.
Mesh convex_hull(std::span<const Vec3> points);

}  // namespace nav::detail
