#include "geometry/solid.h"

#include <numbers>

#include "geometry/mesh_data.h"
#include "geometry/rotation.h"
#include "geometry/shape_copies.h"

namespace nav::detail {
namespace {

/// A ray may start or end this many units deep in a solid, and still count as on its surface.
constexpr double surface_tolerance = 1e-6;

Bounds around_segment(const Vec3& a, const Vec3& b, double reach) {
    Bounds box{a, a};
    box.add(b);
    return box.grown(reach);
}

std::optional<double> entry_into(Bounds box, const Vec3& a, const Vec3& b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (box.max[axis] - box.min[axis] <= 2 * surface_tolerance) continue;
        box.min[axis] += surface_tolerance;
        box.max[axis] -= surface_tolerance;
    }
    const auto inside = clip_segment(a, b, box);
    return inside ? std::optional(inside->from) : std::nullopt;
}

}  // namespace

Solid::Solid(const Obstacle& obstacle, double unit)
    : unit_(unit), radius_(obstacle.radius / unit), bounds_{obstacle.bounds.min / unit, obstacle.bounds.max / unit} {
    if (obstacle.rotation != Rotation()) pose_ = transform_of(obstacle.rotation);
    if (obstacle.shape == Obstacle::Shape::capsule) {
        core_ = Core::segment;
        first_ = bounds_.min;
        second_ = obstacle.end / unit;
        bounds_.add(second_);
    } else if (obstacle.shape == Obstacle::Shape::mesh) {
        core_ = Core::mesh;
        mesh_ = obstacle.mesh;
        pose_ = pose_ * scaling(obstacle.scale);
        pose_.origin = obstacle.bounds.min;
        const Bounds placed = box_around(MeshData::of(mesh_).bounds, pose_);
        bounds_ = {placed.min / unit, placed.max / unit};
    } else if (pose_ != Transform()) {
        core_ = keeps_axes(pose_) ? Core::box : Core::turned_box;
        first_ = (bounds_.max - bounds_.min) / 2;
        pose_.origin = centre_of(bounds_);
        bounds_ = box_around({first_ * -1, first_}, pose_);
    }
}

double Solid::area() const {
    if (core_ == Core::mesh) {
        const double stretch = std::max({length(pose_.x), length(pose_.y), length(pose_.z)}) / unit_;
        return MeshData::of(mesh_).area * stretch * stretch;
    }
    if (core_ == Core::segment) return 2 * std::numbers::pi * radius_ * (distance(first_, second_) + 2 * radius_);
    const Vec3 sides = core_ == Core::turned_box ? first_ * 2 : bounds_.max - bounds_.min;
    return 2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x) + 4 * std::numbers::pi * radius_ * radius_;
}

bool Solid::find_triangle(const Bounds& box, const std::function<bool(const Triangle&)>& visit) const {
    const MeshData& mesh = MeshData::of(mesh_);
    const Bounds in_world{box.min * unit_, box.max * unit_};
    return mesh.tree.find(pose_, {&in_world, 1}, [&](std::uint32_t i) {
        return visit(placed_triangle(mesh.triangles[i], pose_, pose_.mirrors()));
    });
}

Vec3 Solid::in_own_axes(const Vec3& point) const {
    const Vec3 offset = point - pose_.origin;
    return {dot(offset, pose_.x), dot(offset, pose_.y), dot(offset, pose_.z)};
}

double Solid::gap_at(const Vec3& point) const {
    if (core_ == Core::segment) return distance_to_segment(point, first_, second_);
    if (core_ == Core::box) return distance(point, nearest_in(bounds_, point));
    const Vec3 own = in_own_axes(point);
    return distance(own, nearest_in({first_ * -1, first_}, own));
}

double Solid::nearest_along(const Vec3& a, const Vec3& b, Stretch around, double enough) const {
    // The distance to a convex shape falls and then rises, so a ternary search finds its least.
    for (int round = 0; round < 80 && gap_at(lerp(a, b, around.from)) >= enough; ++round) {
        const double third = (around.to - around.from) / 3;
        if (gap_at(lerp(a, b, around.from + third)) <= gap_at(lerp(a, b, around.to - third))) {
            around.to -= third;
        } else {
            around.from += third;
        }
    }
    return around.from;
}

std::optional<Approach> Solid::approach(const Vec3& a, const Vec3& b, double within) const {
    if (!clip_segment(a, b, bounds_.grown(radius_ + within))) return std::nullopt;
    Approach nearest{within};
    if (core_ == Core::mesh) {
        find_triangle(around_segment(a, b, within), [&](const Triangle& triangle) {
            const Approach found = closest_approach(a * unit_, b * unit_, triangle);
            if (found.distance < nearest.distance * unit_) nearest = {found.distance / unit_, found.along};
            return false;
        });
    } else {
        nearest.along = a == b ? 0 : nearest_along(a, b, {}, 0);
        nearest.distance = std::max(gap_at(lerp(a, b, nearest.along)) - radius_, 0.0);
    }
    return nearest.distance < within ? std::optional(nearest) : std::nullopt;
}

std::optional<double> Solid::first_contact(const Vec3& a, const Vec3& b, double margin) const {
    const double limit = radius_ + margin - surface_tolerance;
    if (limit <= 0 && core_ == Core::box) return entry_into(bounds_, a, b);
    if (limit <= 0 && core_ == Core::turned_box)
        return entry_into({first_ * -1, first_}, in_own_axes(a), in_own_axes(b));
    const auto near = clip_segment(a, b, bounds_.grown(core_ == Core::mesh ? margin + surface_tolerance : limit));
    if (!near) return std::nullopt;

    if (core_ == Core::mesh) {
        std::optional<double> first;
        find_triangle(around_segment(lerp(a, b, near->from), lerp(a, b, near->to), margin + surface_tolerance),
                      [&](const Triangle& triangle) {
                          const auto along = limit > 0
                                                 ? detail::first_contact(a * unit_, b * unit_, limit * unit_, triangle)
                                                 : crossing(a * unit_, b * unit_, triangle);
                          if (along && (!first || *along < *first)) first = along;
                          return false;
                      });
        return first;
    }

    // Bisection finds the first point of contact, once any is known.
    Stretch contact{near->from, nearest_along(a, b, *near, limit)};
    if (gap_at(lerp(a, b, contact.to)) >= limit) return std::nullopt;
    for (int halvings = 0; halvings < 52 && contact.from < contact.to; ++halvings) {
        const double middle = (contact.from + contact.to) / 2;
        (gap_at(lerp(a, b, middle)) < limit ? contact.to : contact.from) = middle;
    }
    return contact.from;
}

}  // namespace nav::detail
