#pragma once

#include <vector>

#include "query/graph/sight.h"

namespace nav::detail {

/// Turns a clear path into a clear centripetal Catmull-Rom curve (Yuksel, Schaefer and Keyser, "Parameterization and
/// Applications of Catmull-Rom Curves", 2011). It keeps its scratch memory between calls.
class Smoother {
public:
    /// `points` are in lattice units, and their ends stay as they are. The curve has `subdivisions` segments between
    /// two knots. A single segment, or fewer than two subdivisions, changes nothing.
    void smooth(std::vector<Vec3>& points, std::uint32_t subdivisions, const CellMap& cells, SightTest& sees);

private:
    void make_room(std::size_t knot);
    void drop_crowded_knots();
    [[nodiscard]] Vec3 velocity_at(std::size_t knot) const;
    bool add_span(std::size_t span, double bending, std::vector<Vec3>& points);

    const CellMap* cells_ = nullptr;
    SightTest* sees_ = nullptr;
    std::uint32_t subdivisions_ = 0;
    /// Each knot sees the next at all times, so a span can always fall back on the straight line.
    std::vector<Vec3> knots_;
};

}  // namespace nav::detail
