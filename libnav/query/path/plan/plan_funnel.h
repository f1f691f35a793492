#pragma once

#include "world/graph/ground/placed_polygon.h"

namespace nav::detail {

/// Finds the line through a corridor of polygons that is shortest in plan, by the funnel of Lee and Preparata
/// ("Euclidean Shortest Paths in the Presence of Rectilinear Barriers", 1984). The line is in the corridor's columns by
/// construction, and needs no sight test. It keeps its scratch memory between calls.
class PlanFunnel {
public:
    /// A polygon, and its door into the next one. The last has none.
    struct Passage : PlacedPolygon {
        const Door* exit = nullptr;
    };

    /// `from` is in the first polygon and `to` in the last, in lattice units. Both must keep a polygon's margin from
    /// the sides of their columns. The bends are on the ground.
    void pull(std::span<const Passage> corridor, const Vec3& from, const Vec3& to, int up, std::vector<Vec3>& points);

private:
    /// Where the corridor crosses from one row to the next: the columns that both rows have, and which of the passages
    /// have the first and the last of them.
    struct Chord {
        std::int32_t low_x = 0;
        std::int32_t high_x = 0;
        std::uint32_t low_passage = 0;
        std::uint32_t high_passage = 0;
    };
    /// The passages in which chords begin and end, up to some border between rows.
    struct Span {
        std::uint32_t low_passage = 0;
        std::uint32_t high_passage = 0;
        std::int32_t last_border = 0;
    };
    struct Corner {
        double x = 0;
        double across = 0;
        std::uint32_t passage = 0;
    };
    /// A line within one row that the path passes, with its ends as the path sees them. Every point of a portal must
    /// see all of the next one within the corridor.
    struct Portal {
        Corner left;
        Corner right;
    };

    void cross_rows(std::uint32_t passage, std::int32_t target);
    [[nodiscard]] Span span_at(std::uint32_t passage, std::int32_t border, std::int32_t last) const;
    static Portal portal_at(const Chord& chord, double across);
    void add_portal(const Portal& portal, int sense);
    template <class Bend>
    void thread(Corner apex, const Bend& bend) const;

    std::span<const Passage> corridor_;
    /// The row that the portals so far lead to.
    std::int32_t row_ = 0;
    std::vector<Portal> portals_;
};

}  // namespace nav::detail
