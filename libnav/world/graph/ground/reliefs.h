#pragma once

#include "geometry/slab.h"
#include "world/graph/ground/floor_plan.h"

namespace nav::detail {

/// The heights of a floor plan's polygons. A polygon is halved, and its halves again, until each part is nearly one
/// plane or is small. Each part has two parallel planes, between which the feet stand in the middle of every column.
class Reliefs {
public:
    /// The columns from `lo` up to `hi`: x and then the row, from the corner of the stack.
    struct Columns {
        std::array<std::uint8_t, 2> lo{};
        std::array<std::uint8_t, 2> hi{};

        [[nodiscard]] bool empty() const { return lo[0] >= hi[0] || lo[1] >= hi[1]; }
        [[nodiscard]] Columns clipped(const Columns& other) const {
            return {{std::max(lo[0], other.lo[0]), std::max(lo[1], other.lo[1])},
                    {std::min(hi[0], other.hi[0]), std::min(hi[1], other.hi[1])}};
        }
        friend bool operator==(const Columns&, const Columns&) = default;
    };
    struct Relief {
        /// The least rectangle that holds the part.
        Columns columns;
        /// The number of the first of its two halves, or 0 if it has none.
        std::uint32_t halves = 0;
        /// The middle plane's height at the corner of the stack, and what it gains for each column and for each row.
        double height = 0;
        std::array<float, 2> gain{};
        float half_thickness = 0;

        [[nodiscard]] double height_at(double x, double across) const {
            return height + gain[0] * x + gain[1] * across;
        }
    };

    /// `plan` must outlive this object.
    explicit Reliefs(const FloorPlan& plan);

    /// Returns the relief of what a polygon has in some columns, which may be none.
    [[nodiscard]] Relief within(std::uint32_t polygon, const Columns& columns) const;
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(reliefs_); }

private:
    [[nodiscard]] Columns trimmed(const FloorPlan::Polygon& polygon, const Columns& columns) const;
    [[nodiscard]] Relief fitted(const FloorPlan::Polygon& polygon, const Columns& columns) const;
    void divide(const FloorPlan::Polygon& polygon, std::size_t number);

    const FloorPlan* plan_;
    /// Those of the whole polygons come first, in their order.
    std::vector<Relief> reliefs_;
};

}  // namespace nav::detail
