#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "nav/geometry.h"

namespace nav::detail {

/// The budget of corner tests that the polygons of one file share. Each polygon adds to it in proportion to its size,
/// so that the time for many tangled ones stays in proportion to the file's size.
struct TriangulationEffort {
    static constexpr std::int64_t most = 100'000'000;
    static constexpr std::int64_t per_corner = 1000;

    std::int64_t left = most;
};

/// Splits a polygon of n >= 3 `corners`, which index `vertices`, into the n - 2 `triangles`, keeping its winding. It
/// may be concave and touch itself, as it does along the bridge to a hole. One that is not flat is split as seen
/// along its mean normal.
///
/// Returns false if the outline was found to cross itself, or is too tangled to split in bounded time. The triangles
/// then cover all it winds around, and more.
bool triangulate(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                 std::span<std::array<std::uint32_t, 3>> triangles, TriangulationEffort& effort);

}  // namespace nav::detail
