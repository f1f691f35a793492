#pragma once

#include "query/path/preferences/stations.h"

namespace nav::detail {

/// Raises and lowers a leg into a band of heights above the ground. Seen from above, the leg stays where it is. The
/// ground is read from the voxels, so it needs no collision triangles. It keeps its scratch memory between calls.
class AltitudeShaper {
public:
    /// `points` are in lattice units, and `band` is in world units.
    void shape(std::vector<Vec3>& points, const AltitudeBand& band, const WorldState& world, SightTest& sees);

private:
    struct Heights {
        double low = -Bounds::infinity;
        double high = Bounds::infinity;
    };
    /// The heights above and below one station, in lattice units.
    struct Column {
        double home = 0;
        /// The heights that the station can get to.
        Heights open;
        /// The heights that the station prefers. It has none without ground, or where they are out of its reach.
        std::optional<Heights> wanted;

        [[nodiscard]] Heights allowed() const { return wanted.value_or(open); }
    };

    void find_ground(const Heights& band);
    void find_ceilings();
    double affordable_height(std::size_t station, double height);
    void limit_slopes();
    void skip_narrow_dips();
    void skip_brief_visits();
    void pull_taut();
    void move_to_height(std::size_t station, double height);

    const WorldState* world_ = nullptr;
    Vec3 up_;
    Stations stations_;
    std::vector<Column> columns_;
};

}  // namespace nav::detail
