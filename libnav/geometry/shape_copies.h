#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/transform.h"
#include "geometry/triangle_sources.h"

namespace nav::detail {

/// The most triangles that a shape, or a page of a collision file, may have.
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

/// Instanced geometry that has not been expanded, so each copy of a shape takes only the memory of its transform.
struct ShapeCopies {
    std::vector<CopiedShape> shapes;
    std::vector<ShapeCopy> copies;
    /// The runs of these sources count copies, not triangles.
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

/// Returns a shape's triangle in the world. `mirrors` is the transform's, and a mirror keeps the front side. The baker
/// and the reader of collision files both place triangles with this function, so they agree to the bit.
inline Triangle placed_triangle(const Triangle& own, const Transform& transform, bool mirrors) {
    return {transform.point(own.a), transform.point(mirrors ? own.c : own.b), transform.point(mirrors ? own.b : own.c)};
}

inline void append_copy(std::span<const Triangle> shape, const Transform& transform, std::vector<Triangle>& triangles) {
    const bool mirrors = transform.mirrors();
    for (const Triangle& own : shape) triangles.push_back(placed_triangle(own, transform, mirrors));
}

}  // namespace nav::detail
