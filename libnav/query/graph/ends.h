#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "world/graph/world_state.h"

namespace nav::detail {

/// The place of a point given in world units. One on the very face of a free voxel is in it.
inline std::optional<Place> locate(const WorldState& world, const Vec3& point) {
    return place_at(world.cells, point / world.agent.voxel_size);
}

/// For each area, whether it is allowed. Empty allows all.
using AreaMask = std::span<const std::uint8_t>;

enum class Whereabouts : std::uint8_t { loaded, not_loaded, outside };

/// Whether a volume holds the point.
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

    /// The nearest free point within `distance` that `point` sees past the collision triangles; both in world units.
    /// Unset means the default of `PathOptions::snap`. A point on a surface goes to its front. Throws
    /// `Failure` on a damaged collision file. The move crosses no obstacle, except to leave those that hold `point`.
    /// With `accepts`, it ends only in a box that passes.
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
        double slack;  ///< How near counts as on it.
        bool doubled;
    };

    void gather_near(const Vec3& point, double distance);
    [[nodiscard]] std::optional<Surface> surface_at(const Vec3& point) const;
    std::optional<Place> nearest_off(const Surface& surface, const Vec3& point, double distance);
    std::optional<Place> nearest_seen(const Vec3& eye, double distance);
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
