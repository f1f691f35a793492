#pragma once

#include "world/graph/ground/stack_bands.h"

namespace nav::detail {

/// Where a walker can step from a polygon into another, of the same stack or of one beside it.
struct Door {
    /// A line between columns, from its lowest `x` and row to its highest. These count from the corner of the stack
    /// that has the door. A door between rows ends its polygon, and the others are on a side of the stack.
    std::array<std::uint8_t, 2> lo{};
    std::array<std::uint8_t, 2> hi{};
    /// The polygon beyond the door, and its stack.
    std::uint32_t polygon = 0;
    Slot stack = no_slot;

    [[nodiscard]] bool is_between_rows() const { return lo[1] == hi[1]; }
};

/// A stack's bands as seen from above, cut into monotone polygons. A polygon has one run in each of some consecutive
/// rows, and ends where its floor forks. Its columns join all their neighbours in it, so any line within it can be
/// walked. Storeys have polygons of their own.
class FloorPlan {
public:
    struct Polygon {
        std::uint8_t first_row = 0;
        std::uint8_t end_row = 0;
        std::uint32_t first_entry = 0;
    };
    /// The columns that a polygon has on both sides of a border between two of its rows.
    struct Width {
        std::uint8_t from = 0;
        std::uint8_t to = 0;
        /// How many borders in succession have the same width, counting this one: towards lower rows, and higher ones.
        std::array<std::uint8_t, 2> repeats{1, 1};
    };
    /// Two polygons meet between two rows, in the columns from `from` up to `to`.
    struct Meeting {
        std::uint32_t earlier = 0;
        std::uint32_t later = 0;
        std::uint8_t from = 0;
        std::uint8_t to = 0;
    };

    explicit FloorPlan(StackBands bands);

    [[nodiscard]] const StackBands& bands() const { return bands_; }
    [[nodiscard]] std::span<const Polygon> polygons() const { return polygons_; }
    [[nodiscard]] std::span<const Meeting> meetings() const { return meetings_; }
    [[nodiscard]] std::uint32_t polygon_of(const StackBands::Run& run) const {
        return polygon_of_run_[bands_.number_of(run)];
    }
    [[nodiscard]] const StackBands::Run& run_of(const Polygon& polygon, int row) const {
        return bands_.runs()[runs_by_polygon_[polygon.first_entry + row - polygon.first_row]];
    }
    /// The border is that before `row`. The widths of a polygon's borders are consecutive.
    [[nodiscard]] const Width& width_of(const Polygon& polygon, int row) const {
        return widths_[polygon.first_entry + row - polygon.first_row];
    }

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    StackBands bands_;
    std::vector<Polygon> polygons_;
    std::vector<Meeting> meetings_;
    std::vector<std::uint32_t> polygon_of_run_;
    /// These two have an entry for each row of each polygon.
    std::vector<std::uint32_t> runs_by_polygon_;
    std::vector<Width> widths_;
};

/// The doors of a stack's polygons, in an order that depends only on the ground.
class Doors {
public:
    struct PlannedStack {
        Slot stack = no_slot;
        /// It is null where there is no stack.
        const FloorPlan* plan = nullptr;
    };

    /// The stacks `beside` are those towards lower x, higher x, lower rows and higher rows.
    Doors(const PlannedStack& own, const std::array<PlannedStack, 4>& beside);

    [[nodiscard]] std::span<const Door> of(std::uint32_t polygon) const {
        return {doors_.data() + first_[polygon], doors_.data() + first_[polygon + 1]};
    }
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(first_) + detail::heap_bytes(doors_); }

private:
    std::vector<std::uint32_t> first_;
    std::vector<Door> doors_;
};

}  // namespace nav::detail
