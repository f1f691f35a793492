#pragma once

#include <span>
#include <vector>

#include "geometry/lattice.h"
#include "voxel/profile.h"

namespace nav::detail {

/// A floor in one column of voxels, with room for a walker's height above it. Heights are in lattice units.
struct FloorSpan {
    /// The heights of the topmost walkable triangle within the column.
    double lowest = 0;
    double highest = 0;
    /// The least height of all the walkable triangles that are within a step below that one.
    double beneath = 0;
    /// That triangle's plane: its height in the middle of the column, and its slopes along x and across.
    double middle = 0;
    double slope_along = 0;
    double slope_across = 0;
    /// A floor that is more than a step lower shows in a part of the column, as where three levels meet.
    bool has_hole = false;
};

/// The floors of the columns in and around one stack of tiles. They come from the triangles' exact heights, so steps,
/// slopes and ceilings are held to their limits whatever the voxel size. Columns count from the stack's corner, along
/// x and then across, from `-ground_halo`.
class FloorSpans {
public:
    /// `corner` is that of any tile of the stack. The agent must walk.
    FloorSpans(std::span<const Triangle* const> triangles, const AgentProfile& agent, const Voxel& corner);

    /// The highest floor comes first.
    [[nodiscard]] std::span<const FloorSpan> in(int x, int row) const {
        const std::size_t column = column_at(x, row);
        return std::span(spans_).subspan(first_span_[column], first_span_[column + 1] - first_span_[column]);
    }

    /// Returns the floor of a column that is within a step of `span`, a floor of the column beside it, or null.
    [[nodiscard]] const FloorSpan* joined(const FloorSpan& span, int x, int row, bool is_diagonal) const;
    /// Whether a column has nothing in the way of a walker whose feet are at `height`.
    [[nodiscard]] bool is_open(int x, int row, double height) const;
    /// Calls `visit(low, high)` for each triangle in a column, with the voxels from `low` up to, but not including,
    /// `high` from which it is within a step above the feet.
    template <class Visit>
    void for_each_stumble(int x, int row, const Visit& visit) const {
        constexpr double rounding = 1e-3;
        const std::uint32_t column = column_at(x, row);
        for (std::uint32_t i = first_fragment_[column]; i < first_fragment_[column + 1]; ++i)
            visit(floor_to_lattice(fragments_[i].lowest - step_), ceil_to_lattice(fragments_[i].highest - rounding));
    }

private:
    static constexpr int side = tile_size + 2 * ground_halo;

    /// The part of one triangle in one column.
    struct Fragment {
        double lowest = 0;
        double highest = 0;
        /// A position in `planes_`, or -1 for a triangle that is too steep.
        std::int32_t plane = -1;
        std::uint32_t column = 0;
    };

    /// A point has x and the other level axis first, from the stack's corner, and then its height.
    struct Plane {
        Triangle corners;
        double slope_along = 0;
        double slope_across = 0;

        [[nodiscard]] double height_at(double x, double across) const {
            return corners.a.z + slope_along * (x - corners.a.x) + slope_across * (across - corners.a.y);
        }
    };

    static std::uint32_t column_at(int x, int row) {
        return static_cast<std::uint32_t>((row + ground_halo) * side + x + ground_halo);
    }

    void add_triangle(const Triangle& local, double steepest_cosine);
    void sort_fragments();
    void add_floors(int x, int row);
    [[nodiscard]] bool fill_column(std::span<const Fragment> fragments, int x, int row) const;

    double step_;
    double headroom_;
    std::vector<Plane> planes_;
    /// Each column's fragments, the highest first.
    std::vector<Fragment> fragments_;
    std::vector<std::uint32_t> first_fragment_;
    std::vector<FloorSpan> spans_;
    std::vector<std::uint32_t> first_span_;
};

}  // namespace nav::detail
