#pragma once

#include <span>

#include "common/json/json.h"
#include "nav/world.h"

namespace nav::tools {

constexpr std::size_t most_viewed_triangles = 400'000;

struct PackedGeometry {
    Json json;
    /// The side of the grid that corners were moved to, to leave few enough triangles. It is 0 if none moved.
    double grid = 0;
};

/// Packs each collision triangle that touches `within` once, relative to that box's middle. All `agents` must have the
/// same sublevels. Throws `Failure` on a damaged file.
PackedGeometry pack_geometry(std::span<const Snapshot> agents, const Bounds& within);

}  // namespace nav::tools
