#pragma once

#include "query/graph/route.h"
#include "world/graph/ground/height_line.h"

namespace nav::detail {

/// Lays routes on the ground. It keeps its scratch memory between them.
class Draper {
public:
    /// Returns the route with its walked legs on the surface, which lasts until the next call. Its ends, and those of
    /// its links, stay where they are.
    const Route& drape(const Travel& travel, const Route& route);

private:
    class Leg;

    Route laid_;
    std::vector<Vec3> points_;
    /// The bands of the segment that is being laid, and of the one after it.
    std::array<std::vector<BandStretch>, 2> bands_;
    HeightLine heights_;
};

}  // namespace nav::detail
