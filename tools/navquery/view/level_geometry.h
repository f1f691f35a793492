#pragma once

#include <span>

#include "common/json.h"
#include "nav/world.h"

namespace nav::tools {

constexpr std::size_t most_viewed_triangles = 400'000;

struct PackedGeometry {
    Json json;
    /// The side of the grid that corners were moved to, so as to leave few enough triangles; or 0.
    double grid = 0;
};

/// The collision triangles that touch `within`, each once, counted from its middle. `agents` have the same sublevels.
/// Throws `Failure` on a damaged file.
PackedGeometry pack_geometry(std::span<const Snapshot> agents, const Bounds& within);

}  // namespace nav::tools
