#pragma once

#include <vector>

#include "geometry/distance.h"
#include "voxel/profile.h"
#include "world/graph/world_state.h"

namespace nav::detail {

struct BandStretch;

/// The voxels in which a walker's feet may be: a band around each floor, up to a step above it. Any line within the
/// band can be walked, so the graph's searches treat it as they do air. This class adds what they cannot know: where
/// the surface is within the band, and whether a line that is straight only in plan keeps to it.
///
/// Points are in lattice units. It is for one thread, and the snapshot must outlive it.
class Ground {
public:
    /// The world's agent must walk.
    explicit Ground(const WorldState& world);

    [[nodiscard]] int up() const { return up_; }
    /// A walker's step, in voxels.
    [[nodiscard]] double step() const { return step_; }

    [[nodiscard]] bool holds(const Voxel& voxel) const;
    /// Returns how far along the segment, from 0 to 1, it first leaves the band, or nothing if it never does.
    [[nodiscard]] std::optional<double> first_exit(const Vec3& from, const Vec3& to) const;

    /// Returns the height of the nearest surface in the point's column, of those that the point's tile has.
    [[nodiscard]] std::optional<double> height_at(const Vec3& point) const;
    /// Moves a point of the band straight to `height`, or as near to that as the band goes.
    [[nodiscard]] Vec3 moved_to_height(Vec3 point, double height) const;
    /// Returns where a walker stands above or below any point, if the surface is within a step of it.
    [[nodiscard]] std::optional<Vec3> foothold(Vec3 point) const;

    /// Follows the band from `from` along the straight line in plan to `to`, and returns the last point that it gets
    /// to. That is `to` itself if the two are on one storey. `trail`, if given, gets the points after `from` of a line
    /// that is all within the band.
    [[nodiscard]] Vec3 walk(const Vec3& from, const Vec3& to, std::vector<Vec3>* trail = nullptr) const;
    /// Returns where the walk ends if that is straight above or below `to`, and otherwise `to`.
    [[nodiscard]] Vec3 over(const Vec3& from, const Vec3& to) const {
        const Vec3 end = walk(from, to);
        return end.x == to.x && end[across_] == to[across_] ? end : to;
    }
    [[nodiscard]] bool joins(const Vec3& from, const Vec3& to) const { return follow(from, to).arrives; }
    /// Gives the bands along a line that is known to keep to the ground, such as a segment of a route. Returns false if
    /// it finds that the two are not joined after all.
    bool survey(const Vec3& from, const Vec3& to, std::vector<BandStretch>& stretches) const;

    [[nodiscard]] double level_distance(Vec3 from, const Vec3& to) const {
        from[up_] = to[up_];
        return distance(from, to);
    }
    /// Returns the point at `height` that is `along` voxels in plan from `from` towards `to`.
    [[nodiscard]] Vec3 point_along(const Vec3& from, const Vec3& to, double along, double height) const {
        Vec3 point = along > 0 ? lerp(from, to, along / level_distance(from, to)) : from;
        point[up_] = height;
        return point;
    }

private:
    struct Progress {
        bool arrives = false;
        /// How far along its line a walk was stopped, or infinity, and the limits of the last band that it got to.
        double stopped = 0;
        double low = 0;
        double high = 0;
    };

    [[nodiscard]] const Cell* cell_at(const Voxel& voxel) const;
    /// Returns the height of the cell's surface that is nearest to a point of the column, or infinity if it has none.
    [[nodiscard]] double height_in(const Cell& cell, const Voxel& column, const Vec3& point) const;
    /// Returns the stack that has the ground at a point, or null.
    [[nodiscard]] const GroundStack* stack_at(const Vec3& point) const;
    [[nodiscard]] Progress follow(const Vec3& from, const Vec3& to) const;

    const CellMap* cells_;
    const GroundStacks* stacks_;
    int up_;
    /// The level axis that is not x.
    int across_;
    double step_;
    bool is_layer_;
    /// Most questions are about the same cell as the last.
    mutable const Cell* cell_ = nullptr;
    mutable VoxelBox extent_;
    /// Most walks begin in the stack in which the last one ended.
    mutable const GroundStack* stack_ = nullptr;
};

/// Whether an agent in this medium of the world's `AreaMap` is on its feet.
inline bool is_afoot(const WorldState& world, std::uint32_t medium) {
    return world.agent.walk && (!world.areas->has_ground_layer() || medium == AreaMap::ground_layer_medium);
}

/// Returns the area of a free voxel. Unlike `AreaMap::area_at`, it knows of the ground layer.
inline AreaId area_at(const WorldState& world, const Voxel& voxel) {
    const AreaId area = world.areas->area_at(voxel);
    return world.areas->has_ground_layer() && Ground(world).holds(voxel) ? world.areas->on_ground(area) : area;
}

}  // namespace nav::detail
