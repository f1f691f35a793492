#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "nav/geometry.h"

// Plain, slow answers to hold the library to. Nothing here shares code with it.

namespace nav::test {

// Squared distances between solid shapes, 0 where they meet. Triangles and segments may be degenerate.

double squared_distance(const Vec3& point, const Triangle& triangle);
double squared_distance(const Vec3& from, const Vec3& to, const Triangle& triangle);
/// Whether a triangle meets the segment.
bool is_parted(std::span<const Triangle> triangles, const Vec3& from, const Vec3& to);
/// Free of rounding when the nearest features are axis-aligned and on a binary grid, so ties can be compared with `<`.
double squared_distance(const Bounds& box, const Triangle& triangle);

/// The least distance from a polyline to any triangle, or `limit` if that is less. A small limit is quicker.
double clearance_of(std::span<const Vec3> points, std::span<const Triangle> triangles, double limit);

using Cell = std::array<std::int32_t, 3>;

/// A dense block of the lattice. Everything outside it counts as blocked.
class Grid {
public:
    /// The voxels whose centres lie in `volume`, all free.
    Grid(const Bounds& volume, double voxel_size);

    [[nodiscard]] std::size_t size() const { return blocked_.size(); }
    [[nodiscard]] double voxel_size() const { return voxel_size_; }
    [[nodiscard]] bool contains(const Cell& cell) const;
    /// Cells are numbered from 0 to `size() - 1`.
    [[nodiscard]] std::size_t index_of(const Cell& cell) const;
    [[nodiscard]] Cell cell(std::size_t index) const;
    [[nodiscard]] Cell cell_at(const Vec3& point) const;
    [[nodiscard]] Bounds cube(const Cell& cell) const;
    [[nodiscard]] Vec3 centre(const Cell& cell) const;

    [[nodiscard]] bool blocked(const Cell& cell) const { return !contains(cell) || blocked_[index_of(cell)]; }
    [[nodiscard]] std::size_t blocked_count() const;
    void block(const Cell& cell) { blocked_.at(index_of(cell)) = true; }
    /// The exact rule: blocks each voxel whose cube comes nearer than `keep_out` to a triangle.
    void block_near(std::span<const Triangle> triangles, double keep_out);

    /// By cell index: 0 where blocked, otherwise a number from 1 that the cells joined through faces share.
    [[nodiscard]] std::vector<std::uint32_t> flood_fill() const;
    /// Whether a polyline keeps to free voxels, within 1e-4 of one's size, and moves between them through faces only.
    [[nodiscard]] bool admits(std::span<const Vec3> points) const;

private:
    double voxel_size_;
    Cell first_{};
    Cell extent_{};
    std::vector<bool> blocked_;
};

}  // namespace nav::test
