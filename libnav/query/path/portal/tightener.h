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
    /// What a box holds.
    struct Filling {
        double rate = 1;
        std::uint32_t medium = 0;

        friend bool operator==(const Filling&, const Filling&) = default;
    };

    /// `boxes` each share a face with the next; `from` is in the first and `to` in the last. In lattice units.
    void pull(std::span<const VoxelBox> boxes, const Vec3& from, const Vec3& to, std::vector<Vec3>& points) {
        pull(boxes, {}, from, to, points);
    }
    /// With a filling for each box. The path has a point wherever that changes, and refracts there.
    void pull(std::span<const VoxelBox> boxes, std::span<const Filling> fillings, const Vec3& from, const Vec3& to,
              std::vector<Vec3>& points);
    /// The points of the last path at which the medium changes.
    void medium_crossings(std::vector<Vec3>& points) const;

private:
    /// A rectangle that the path must pass through.
    struct Gate {
        Bounds opening;
        int across;
        Filling before{};
        Filling after{};
    };
    struct Bend {
        Vec3 at;
        std::size_t gate;
    };

    void make_gates(std::span<const VoxelBox> boxes, std::span<const Filling> fillings);
    bool add_missed_gates();
    double relax();

    std::vector<Gate> gates_;
    std::vector<Bend> bends_;
    std::vector<Bend> pending_;
};

}  // namespace nav::detail
