#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nav/geometry.h"

namespace nav {

namespace detail {
struct MeshData;
}

/// A rotation, in either of the forms that a manifest's `rotate` has. The default turns nothing.
struct Rotation {
    /// Turns about x, then about y, then about z. Quarter turns are exact.
    static Rotation degrees(const Vec3& angles) { return {angles}; }
    /// The length must be within a few percent of 1.
    static Rotation quaternion(double x, double y, double z, double w) { return {{x, y, z}, w}; }

    /// The angles or, when `w` is set, the rest of the quaternion.
    Vec3 xyz{};
    std::optional<double> w{};

    friend bool operator==(const Rotation&, const Rotation&) = default;
};

/// Triangles for obstacles, in a space of their own. They never change, copies share them, and any thread may use them.
/// Making a mesh sorts its triangles, so make it once and keep it.
class ObstacleMesh {
public:
    static constexpr std::size_t max_triangles = 1'000'000;

    ObstacleMesh() = default;
    /// The name is only for listings, and may be that of a file. The triangles are checked when an edit uses them.
    explicit ObstacleMesh(std::vector<Triangle> triangles, std::string name = {});

    [[nodiscard]] std::span<const Triangle> triangles() const;
    [[nodiscard]] const std::string& name() const;

    /// Compares the names and the triangles.
    [[nodiscard]] bool operator==(const ObstacleMesh& other) const;

private:
    friend struct detail::MeshData;

    std::shared_ptr<const detail::MeshData> data_;
};

/// Something solid that the bake does not know. Agents keep radius + clearance from it, as from a triangle.
struct Obstacle {
    /// A later release may add shapes at the end; geometry/solid.h in the source says how.
    enum class Shape : std::uint8_t { box, sphere, voxel, capsule, mesh };

    /// The box may have zero thickness.
    static Obstacle box(const Bounds& bounds) { return {Shape::box, bounds}; }
    /// Turns the box about its centre.
    static Obstacle turned_box(const Bounds& bounds, const Rotation& rotation) {
        return {Shape::box, bounds, 0, rotation};
    }
    static Obstacle sphere(const Vec3& centre, double radius) { return {Shape::sphere, {centre, centre}, radius}; }
    /// Makes an obstacle of the one voxel that holds a point.
    static Obstacle voxel(const Vec3& point) { return {Shape::voxel, {point, point}}; }
    /// The capsule is all that is within `radius` of the line between the two points.
    static Obstacle capsule(const Vec3& from, const Vec3& to, double radius) {
        return {Shape::capsule, {from, from}, radius, {}, to};
    }
    /// The mesh is scaled, then turned, and then moved. As in a level, only its surface obstructs.
    static Obstacle surface(const ObstacleMesh& mesh, const Vec3& translation = {}, const Rotation& rotation = {},
                            const Vec3& scale = {1, 1, 1}) {
        return {Shape::mesh, {translation, translation}, 0, rotation, {}, scale, mesh};
    }

    Shape shape = Shape::box;
    /// The bounds of a box before it is turned. For the other shapes they are a single point: a sphere's centre, a
    /// capsule's start or a mesh's translation.
    Bounds bounds{};
    double radius = 0;
    /// Only a box or a mesh has a rotation.
    Rotation rotation{};
    /// Only a capsule has an end.
    Vec3 end{};
    // Only a mesh has the last two.
    Vec3 scale{1, 1, 1};
    ObstacleMesh mesh{};

    [[nodiscard]] Obstacle moved_by(const Vec3& offset) const {
        Obstacle moved = *this;
        moved.bounds = {bounds.min + offset, bounds.max + offset};
        if (shape == Shape::capsule) moved.end = end + offset;
        return moved;
    }

    friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

}  // namespace nav
