#pragma once

#include "query/path/preferences/leeway.h"
#include "query/path/preferences/stations.h"

namespace nav::detail {

/// Moves a leg sideways, away from blocked voxels, until it has the clearance that it prefers or is in the middle of
/// its passage. It keeps its scratch memory between calls.
class ClearanceShaper {
public:
    /// `points` are in lattice units, and `clearance` is in world units. The leg is then straightened wherever that
    /// loses no clearance, unless it `keeps_heights`.
    void shape(std::vector<Vec3>& points, double clearance, bool keeps_heights, const WorldState& world,
               SightTest& sees);

private:
    [[nodiscard]] Leeway leeway(const Vec3& point) const { return leeway_at(*world_, point, wanted_); }
    void move_into_the_open(std::size_t station);
    bool is_as_clear(std::size_t first, std::size_t last);

    const WorldState* world_ = nullptr;
    /// The distance to keep from blocked voxels.
    double wanted_ = 0;
    Stations stations_;
    /// Each station's distance from blocked voxels, up to `wanted_`.
    std::vector<double> distances_;
};

}  // namespace nav::detail
