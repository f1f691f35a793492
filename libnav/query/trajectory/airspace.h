#pragma once

#include "nav/trajectory.h"
#include "query/graph/travel.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {

/// The mediums that a part of a flight may be in. They differ only around a change of medium.
using Mediums = std::array<std::uint32_t, 2>;

/// Tests lines and curves, in lattice units, against the voxels and the areas that are open to a traveller.
class Airspace {
public:
    /// `travel` must outlive it. `margin` is the room that is wanted on all sides, in voxels.
    explicit Airspace(const Travel& travel, double margin = 0) : travel_(&travel), margin_(margin) {}

    [[nodiscard]] const WorldState& world() const { return travel_->world(); }
    [[nodiscard]] double margin() const { return margin_; }
    [[nodiscard]] std::uint32_t medium_at(const Vec3& point) const {
        return travel_->medium_of(area_at(world(), voxel_at(point)));
    }

    /// The test is exact for the whole curve, except that it may refuse one that passes within a thousandth of a voxel.
    bool admits(const Manoeuvre& manoeuvre, const Mediums& mediums);
    /// This test has no margin.
    bool admits(const Vec3& from, const Vec3& to, const Mediums& mediums);

private:
    struct Curve {
        const Manoeuvre& manoeuvre;
        const Mediums& mediums;
        /// Along each axis, a piece that takes the time t keeps within t * t times this of its chord.
        Vec3 bulge;
        double margin = 0;
    };

    bool admits_piece(const Curve& curve, const Stretch& times, const Vec3& first, const Vec3& last);
    [[nodiscard]] bool admits_area(AreaId area, const Mediums& mediums) const;
    [[nodiscard]] bool admits_voxel(const Voxel& voxel, const Mediums& mediums) const;

    const Travel* travel_;
    double margin_;
    /// The last free box that a test met, and its area.
    VoxelBox known_;
    AreaId known_area_ = 0;
};

/// Converts between world units and lattice units.
Manoeuvre scaled(Manoeuvre manoeuvre, double factor);

/// Appends a manoeuvre that starts when the last ends. One that takes no time is left out.
void append(std::vector<Manoeuvre>& flight, Manoeuvre next);
double end_time_of(std::span<const Manoeuvre> flight);
/// Where two manoeuvres meet, it returns the first. The flight must not be empty.
const Manoeuvre& manoeuvre_at(std::span<const Manoeuvre> flight, double time);
Motion motion_at(std::span<const Manoeuvre> flight, double time);

}  // namespace nav::detail
