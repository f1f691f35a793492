#pragma once

#include <span>
#include <vector>

#include "geometry/lattice.h"
#include "voxel/ground_tile.h"
#include "voxel/profile.h"

namespace nav::detail {

/// Rounds a height or a slope to one of `GroundRun`'s units.
inline std::int16_t in_run_units(double value, double unit) {
    return static_cast<std::int16_t>(std::clamp(floor_to_lattice(value / unit + 0.5), -32767, 32767));
}

/// A floor in one column of voxels, with room for a walker's height above it. Heights are in lattice units.
struct FloorSpan {
    /// The heights of the topmost walkable triangle within the column.
    double lowest = 0;
    double highest = 0;
    /// The least height of all the walkable triangles that are within a step below that one.
    double beneath = 0;
    /// That triangle's plane: its height in the middle of the column, and how much lower it is at the lowest corner.
    double middle = 0;
    double spread = 0;
    /// The plane's slopes along x and across, in `GroundRun`'s unit.
    std::int16_t slope_along = 0;
    std::int16_t slope_across = 0;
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
        const std::ptrdiff_t column = column_at(x, row);
        return {spans_.data() + first_span_[column], spans_.data() + first_span_[column + 1]};
    }

    /// Returns the floor of a column that is within a step of `span`, a floor of the column beside it, or null.
    [[nodiscard]] const FloorSpan* joined(const FloorSpan& span, int x, int row, bool is_diagonal) const {
        // A diagonal may pass two edges of a stair, so it counts from the lower tread of a column that has two.
        const auto bottom = is_diagonal ? &FloorSpan::beneath : &FloorSpan::lowest;
        for (const FloorSpan& other : in(x, row)) {
            if (other.*bottom - span.highest <= step_ && span.*bottom - other.highest <= step_) return &other;
        }
        return nullptr;
    }
    /// Whether a column has nothing in the way of a walker whose feet are at `height`.
    [[nodiscard]] bool is_open(int x, int row, double height) const;
    /// Calls `visit(low, high)` for each surface in a column, with the voxels from `low` up to, but not including,
    /// `high` from which it is within a step above the feet.
    template <class Visit>
    void for_each_stumble(int x, int row, const Visit& visit) const {
        constexpr double rounding = 1e-3;
        const Column& column = columns_[column_at(x, row)];
        for (const std::uint32_t list : {column.walkable, column.steep}) {
            for (std::uint32_t i = list; i != no_fragment; i = fragments_[i].next)
                visit(floor_to_lattice(fragments_[i].lowest - step_),
                      ceil_to_lattice(fragments_[i].highest - rounding));
        }
    }

private:
    static constexpr int side = tile_size + 2 * ground_halo;
    static constexpr std::uint32_t no_fragment = 0xFFFFFFFF;

    class RowStrip;

    /// The part of one walkable triangle in one column, or that of some steep ones.
    struct Fragment {
        double lowest = 0;
        double highest = 0;
        /// A walkable triangle's position in `planes_`.
        std::uint32_t plane = 0;
        /// The next fragment of its list.
        std::uint32_t next = no_fragment;
    };

    /// The first fragments of a column's two lists, which are not sorted.
    struct Column {
        std::uint32_t walkable = no_fragment;
        std::uint32_t steep = no_fragment;
    };

    /// A point has x and the other level axis first, from the stack's corner, and then its height.
    struct Plane {
        Triangle corners;
        double slope_along = 0;
        double slope_across = 0;
        /// These are as in `FloorSpan`.
        double spread = (std::abs(slope_along) + std::abs(slope_across)) / 2;
        std::int16_t rounded_along = in_run_units(slope_along, GroundRun::slope_unit);
        std::int16_t rounded_across = in_run_units(slope_across, GroundRun::slope_unit);

        [[nodiscard]] double height_at(double x, double across) const {
            return corners.a.z + slope_along * (x - corners.a.x) + slope_across * (across - corners.a.y);
        }
    };

    static std::ptrdiff_t column_at(std::ptrdiff_t x, std::ptrdiff_t row) {
        return (row + ground_halo) * side + x + ground_halo;
    }

    void add_triangle(const Triangle& local, double steepest_cosine, std::span<RowStrip> strips);
    /// Joins a steep fragment to the first of its list if they overlap, and returns whether they do.
    bool join_steep(std::uint32_t list, double lowest, double highest);
    /// Fills `walkable` with the column's walkable fragments, the highest first.
    void list_walkable(const Column& column, std::vector<const Fragment*>& walkable) const;
    void add_floors(std::span<const Fragment* const> walkable, int x, int row);
    /// Whether a fragment of a list is in the way of a walker whose feet are at `height`.
    [[nodiscard]] bool obstructs(std::uint32_t list, double height) const;
    [[nodiscard]] bool fill_column(std::span<const Fragment* const> fragments, int x, int row) const;

    double step_;
    double headroom_;
    std::vector<Plane> planes_;
    std::vector<Fragment> fragments_;
    std::vector<Column> columns_ = std::vector<Column>(std::size_t{side} * side);
    std::vector<FloorSpan> spans_;
    std::vector<std::uint32_t> first_span_ = std::vector<std::uint32_t>(std::size_t{side} * side + 1);
};

}  // namespace nav::detail
