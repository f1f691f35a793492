#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "geometry/distance.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// Returns the place of a point that is given in world units. A point exactly on the face of a free voxel counts as
/// free.
inline std::optional<Place> locate(const WorldState& world, const Vec3& point) {
    return place_at(world.cells, point / world.agent.voxel_size);
}

/// Returns the point nearest to `point` that keeps `inset` from the sides of the box, in lattice units.
inline Vec3 well_within(const VoxelBox& box, const Vec3& point) {
    return nearest_in(bounds_of(box).grown(-inset), point);
}

/// Says for each area whether it is allowed. An empty mask allows all areas.
using AreaMask = std::span<const std::uint8_t>;

enum class Whereabouts : std::uint8_t { loaded, not_loaded, outside };

/// Returns whether a loaded volume, only an unloaded one, or none holds the point.
Whereabouts whereabouts(const WorldState& world, const Vec3& point);

struct Snap {
    Place place;
    /// Collision triangles were missing, so the move may have crossed a surface.
    bool unchecked = false;
};

/// Moves blocked points into free space. It keeps its scratch memory between calls.
class Snapper {
public:
    using BoxTest = std::function<bool(const BoxRef&)>;

    /// Returns the nearest free point within `distance` that `point` sees past the collision triangles. Both are in
    /// world units, and an unset distance means the default of `PathOptions::snap`. A point on a surface goes to its
    /// front. The move crosses no obstacle, except to leave those that hold `point`. With `accepts`, it ends only in a
    /// box that passes that test. Throws `Failure` on a damaged collision file.
    std::optional<Snap> snap(const WorldState& world, const Vec3& point, std::optional<double> distance,
                             AreaMask allowed = {}, BoxTest accepts = {});

private:
    struct Candidate {
        double distance;
        std::size_t order;
        VoxelBox part;
        BoxRef box;
    };

    struct Surface {
        Vec3 normal;
        double slack;  ///< A point within this distance counts as on the surface.
        bool doubled;
    };

    void gather_near(const Vec3& point, double distance);
    [[nodiscard]] std::optional<Surface> surface_at(const Vec3& point) const;
    std::optional<Place> nearest_off(const Surface& surface, const Vec3& point, double distance);
    std::optional<Place> nearest_seen(const Vec3& eye, double distance);
    [[nodiscard]] std::pair<Vec3, Vec3> sight_line(Vec3 eye, Vec3 target) const;
    void consider(const Vec3& eye, double distance, const VoxelBox& part, const BoxRef& box);
    [[nodiscard]] std::optional<Triangle> triangle_between(const Vec3& a, const Vec3& b) const;
    [[nodiscard]] const PlacedObstacle* obstacle_between(const Vec3& from, const Vec3& to) const;
    bool triangles_known(const Vec3& a, const Vec3& b);

    const WorldState* world_ = nullptr;
    AreaMask allowed_;
    BoxTest accepts_;
    std::vector<const LoadedChunk*> near_;
    std::vector<const PlacedObstacle*> obstacles_;
    std::vector<Candidate> candidates_;
    std::size_t considered_ = 0;
    std::vector<Stretch> stretches_;
};

}  // namespace nav::detail
