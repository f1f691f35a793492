#pragma once

#include <span>
#include <vector>

#include "geometry/distance.h"
#include "geometry/lattice.h"

namespace nav::detail {

/// Pulls a path tight through a corridor of boxes. It keeps its scratch memory between calls.
///
/// The path bends at a few of the corridor's portals and passes through the others. Every stretch between two portals
/// lies within one box, so the path is in free space by construction, and needs no sight test.
class Tightener {
public:
    /// The cost multiplier and the medium of a box.
    struct Filling {
        double multiplier = 1;
        std::uint32_t medium = 0;

        friend bool operator==(const Filling&, const Filling&) = default;
    };

    /// Each of `boxes` shares a face with the next. `from` is in the first and `to` in the last, in lattice units.
    /// `fillings` is empty, or has an entry for each box. The path refracts at a point wherever the filling changes.
    void pull(std::span<const VoxelBox> boxes, std::span<const Filling> fillings, const Vec3& from, const Vec3& to,
              std::vector<Vec3>& points);
    /// Gives the points of the last path at which the medium changes.
    void medium_crossings(std::vector<Vec3>& points) const;

private:
    /// A rectangle that the path must pass through.
    struct Portal {
        Bounds opening;
        int across;
        Filling before{};
        Filling after{};
    };
    struct Bend {
        Vec3 at;
        std::size_t portal;
    };

    void make_portals(std::span<const VoxelBox> boxes, std::span<const Filling> fillings);
    bool add_missed_portals();
    double relax();

    std::vector<Portal> portals_;
    std::vector<Bend> bends_;
    std::vector<Bend> pending_;
};

}  // namespace nav::detail
