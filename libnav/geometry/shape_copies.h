#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/transform.h"
#include "geometry/triangle_sources.h"

namespace nav::detail {

/// The most triangles of a shape, and of a collision file's page of triangles.
constexpr std::size_t page_triangles = 512;

/// All or part of a mesh that is placed many times, in the mesh's own space.
struct CopiedShape {
    std::vector<Triangle> triangles;
    Bounds bounds;
};

struct ShapeCopy {
    Transform transform;  ///< From the shape's space to the world's.
    std::uint32_t shape = 0;
};

/// Instanced geometry, not expanded: a tree of a forest takes the room of its transform.
struct ShapeCopies {
    std::vector<CopiedShape> shapes;
    std::vector<ShapeCopy> copies;
    /// Its runs count copies.
    TriangleSources sources;

    [[nodiscard]] Bounds bounds(std::size_t copy) const {
        return box_around(shapes[copies[copy].shape].bounds, copies[copy].transform);
    }
    [[nodiscard]] std::span<const Triangle> shape_of(std::size_t copy) const {
        return shapes[copies[copy].shape].triangles;
    }
    [[nodiscard]] std::uint64_t triangle_count() const {
        std::uint64_t count = 0;
        for (const ShapeCopy& copy : copies) count += shapes[copy.shape].triangles.size();
        return count;
    }
};

/// Fronts stay fronts in a mirror. The baker and the reader of collision files both expand copies by this, so they
/// agree to the bit.
inline void append_copy(std::span<const Triangle> shape, const Transform& transform, std::vector<Triangle>& triangles) {
    const bool mirrors = transform.mirrors();
    for (const Triangle& own : shape) {
        triangles.push_back({transform.point(own.a), transform.point(mirrors ? own.c : own.b),
                             transform.point(mirrors ? own.b : own.c)});
    }
}

}  // namespace nav::detail
