#pragma once

#include <functional>

#include "geometry/distance.h"
#include "geometry/transform.h"
#include "nav/obstacle.h"

namespace nav::detail {

/// The true shape of an obstacle: a core, rounded out by a radius. Points and lengths are in a unit of the caller's.
///
/// A new `Obstacle::Shape` has to be handled here, and in these places:
/// - `PlacedObstacle` in world/graph/obstacles.cpp, which finds its voxels;
/// - `validate` in format/annotations.cpp, and the encoding in schemas/index.fbs and format/world_tables.cpp;
/// - the readers in authoring/text/world_tables.cpp and tools/common/world/obstacle_json.cpp;
/// - the viewer, in tools/pages/viewer.
class Solid {
public:
    enum class Core : std::uint8_t { box, turned_box, segment, mesh };

    /// `obstacle` must be valid. `unit` is a length in world units. A voxel counts as its point.
    explicit Solid(const Obstacle& obstacle, double unit = 1);

    [[nodiscard]] Core core() const { return core_; }
    [[nodiscard]] double radius() const { return radius_; }
    /// The box around the core.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    /// A turned box reaches `half_sides` along the axes of `pose`, from its origin.
    [[nodiscard]] const Transform& pose() const { return pose_; }
    [[nodiscard]] const Vec3& half_sides() const { return first_; }
    [[nodiscard]] std::pair<Vec3, Vec3> segment() const { return {first_, second_}; }

    /// About how much surface it has.
    [[nodiscard]] double area() const;

    /// Visits at least the triangles of a mesh that meet `box`, until `visit` returns true, and returns whether it did.
    /// The triangles are in world units, so that they are those that a bake would place.
    bool find_triangle(const Bounds& box, const std::function<bool(const Triangle&)>& visit) const;

    /// Returns where a segment comes nearest, if that is nearer than `within`. The distance is 0 inside.
    [[nodiscard]] std::optional<Approach> approach(const Vec3& a, const Vec3& b,
                                                   double within = Bounds::infinity) const;

    /// How far along the segment, from 0 to 1, a sphere of radius `margin` gets before it overlaps the solid.
    [[nodiscard]] std::optional<double> first_contact(const Vec3& a, const Vec3& b, double margin) const;

private:
    /// These are for the cores that are convex.
    [[nodiscard]] double gap_at(const Vec3& point) const;
    [[nodiscard]] Vec3 in_own_axes(const Vec3& point) const;
    /// Returns the place in `around` where the gap is least, or any place where it is below `enough`.
    [[nodiscard]] double nearest_along(const Vec3& a, const Vec3& b, Stretch around, double enough) const;

    Core core_ = Core::box;
    double unit_;
    double radius_;
    Bounds bounds_;
    /// A mesh's pose leads to world units.
    Transform pose_;
    Vec3 first_;
    Vec3 second_;
    ObstacleMesh mesh_;
};

}  // namespace nav::detail
