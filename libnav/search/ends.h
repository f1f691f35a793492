#pragma once

#include <optional>
#include <vector>

#include "world/world_state.h"

namespace nav::detail {

/// Points that a query chooses keep this far, in voxels, from the sides of their boxes, so that rounding them to
/// world units, or to floats, leaves them in free space.
constexpr double inset = 1.0 / 256;

/// A point in free space.
struct Place {
    BoxRef box;
    Vec3 at;  ///< In lattice units, and within the box.
};

/// The place of a point given in world units. One on the very face of a free voxel is in it.
std::optional<Place> locate(const WorldState& world, const Vec3& point);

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
    /// The nearest free point within `distance` that `point` sees past the collision triangles; both in world units.
    /// Unset means the default of `PathOptions::snap`. A point on a surface goes to its front. Throws
    /// `Failure` on a damaged collision file.
    std::optional<Snap> snap(const WorldState& world, const Vec3& point, std::optional<double> distance);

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

    void gather_chunks(const Vec3& point, double distance);
    [[nodiscard]] std::optional<Surface> surface_at(const Vec3& point) const;
    std::optional<Place> nearest_off(const Surface& surface, const Vec3& point, double distance);
    std::optional<Place> nearest_seen(const Vec3& eye, double distance);
    void consider(const Vec3& eye, double distance, const VoxelBox& part, const BoxRef& box);
    [[nodiscard]] std::optional<Triangle> obstacle(const Vec3& a, const Vec3& b) const;
    bool triangles_known(const Vec3& a, const Vec3& b);

    const WorldState* world_ = nullptr;
    std::vector<const LoadedChunk*> near_;
    std::vector<Candidate> candidates_;
    std::size_t considered_ = 0;
    std::vector<Stretch> stretches_;
};

}  // namespace nav::detail
