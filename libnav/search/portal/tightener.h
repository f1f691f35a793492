#pragma once

#include <span>
#include <vector>

#include "core/distance.h"
#include "core/lattice.h"

namespace nav::detail {

/// Pulls a path tight through a corridor of boxes. It keeps its scratch memory between calls.
///
/// The path bends at a few of the corridor's portals and passes through the others. Every stretch between two portals
/// lies within one box, so the path is in free space by construction, and needs no sight test.
class Tightener {
public:
    /// `boxes` each share a face with the next; `from` is in the first and `to` in the last. In lattice units.
    void pull(std::span<const VoxelBox> boxes, const Vec3& from, const Vec3& to, std::vector<Vec3>& points);

private:
    /// A rectangle that the path must pass through.
    struct Gate {
        Bounds opening;
        int across;
    };
    struct Bend {
        Vec3 at;
        std::size_t gate;
    };

    void make_gates(std::span<const VoxelBox> boxes);
    bool add_missed_gates();
    double relax();

    std::vector<Gate> gates_;
    std::vector<Bend> bends_;
    std::vector<Bend> pending_;
};

}  // namespace nav::detail
