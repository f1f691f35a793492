#include "query/nearest/viewpoint.h"

#include "world/graph/ray.h"

namespace nav::detail {
namespace {

constexpr std::size_t shadows_remembered = 8;
/// A triangle whose plane is within this many voxels of the eye hides nothing, so that an eye may lie on a surface.
constexpr double on_the_surface = 1e-4;

/// Returns the least and the greatest product of `normal` with a point of the box.
std::pair<double, double> range_along(const Vec3& normal, const Bounds& box) {
    const double middle = dot(normal, centre_of(box));
    const double spread = dot({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)}, box.max - box.min) / 2;
    return {middle - spread, middle + spread};
}

/// Tests boxes against all the lines from an eye to a target box.
class Shaft {
public:
    /// Only the part of each line beyond the share `first` of its length counts.
    Shaft(const Vec3& eye, const Bounds& target, double first = 0) : eye_(eye), first_(first) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto inverse = [](double run) { return 1 / (run == 0 ? 1e-200 : run); };
            per_low_[axis] = inverse(target.min[axis] - eye[axis]);
            per_high_[axis] = inverse(target.max[axis] - eye[axis]);
        }
    }

    /// At each share of the way, the lines fill a box. Every side of that box limits the shares at which it overlaps.
    [[nodiscard]] bool meets(const Bounds& box) const {
        double from = first_;
        double to = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = (box.max[axis] - eye_[axis] + touching) * per_low_[axis];
            const double high = (box.min[axis] - eye_[axis] - touching) * per_high_[axis];
            per_low_[axis] > 0 ? to = std::min(to, low) : from = std::max(from, low);
            per_high_[axis] > 0 ? from = std::max(from, high) : to = std::min(to, high);
            if (from > to) return false;
        }
        return true;
    }

private:
    Vec3 eye_;
    double first_;
    Vec3 per_low_;
    Vec3 per_high_;
};

}  // namespace

std::optional<Viewpoint::Shadow> Viewpoint::Shadow::of(const Triangle& triangle) {
    const Vec3 normal = normal_of(triangle);
    const double depth = dot(normal, triangle.a);
    if (depth * depth <= on_the_surface * on_the_surface * dot(normal, normal)) return std::nullopt;
    const double side = depth > 0 ? 1 : -1;
    Shadow shadow;
    // Two triangles that share an edge get exactly opposite normals for it, so no line passes between them.
    shadow.normals_ = {normal * side, cross(triangle.a, triangle.b) * side, cross(triangle.b, triangle.c) * side,
                       cross(triangle.c, triangle.a) * side};
    shadow.depth_ = depth * side;
    shadow.triangle_ = bounds_of(triangle);
    return shadow;
}

bool Viewpoint::Shadow::holds(const Bounds& box) const {
    for (std::size_t i = 0; i < normals_.size(); ++i) {
        if (range_along(normals_[i], box).first < (i == 0 ? depth_ : 0)) return false;
    }
    return true;
}

bool Viewpoint::Shadow::may_touch(const Bounds& box) const {
    for (std::size_t i = 0; i < normals_.size(); ++i) {
        if (range_along(normals_[i], box).second < (i == 0 ? depth_ : 0)) return false;
    }
    return Shaft({}, box).meets(triangle_);
}

Viewpoint::Viewpoint(const WorldState& world, const Vec3& eye) : world_(&world), eye_(eye) {
    // A turret or a guard may carry an obstacle, and looks out of it.
    for (const PlacedObstacle& obstacle : *world.obstacles) {
        const bool holds_eye = obstacle.voxels().contains(voxel_at(eye)) && obstacle.solid().first_contact(eye, eye, 0);
        if (!holds_eye) obstacles_.push_back(&obstacle);
    }
}

/// Looks among the triangles in the boxes that are `wanted`, in world units, for a shadow that `casts` accepts.
template <class Wanted, class Casts>
bool Viewpoint::find_shadow(const Wanted& wanted, const Casts& casts) {
    const double per_voxel = 1 / world_->agent.voxel_size;
    const auto visit = [&](const Triangle& t) {
        if (!wanted(bounds_of(t))) return false;
        const auto shadow = Shadow::of({t.a * per_voxel - eye_, t.b * per_voxel - eye_, t.c * per_voxel - eye_});
        if (!shadow || !casts(*shadow)) return false;
        if (recent_.size() < shadows_remembered) recent_.emplace_back();
        recent_[oldest_] = *shadow;
        oldest_ = (oldest_ + 1) % shadows_remembered;
        return true;
    };
    return std::ranges::any_of(world_->chunks, [&](const auto& loaded) {
        return loaded->collision->find(*world_->absent_pieces, wanted, visit);
    });
}

bool Viewpoint::sees(const Vec3& point) {
    if (sees_none_of({point, point})) return false;
    // No triangle or obstacle is in a free voxel, so only the line beyond the first blocked one needs a closer look.
    const std::optional<double> free_share = first_obstruction(world_->cells, point, eye_);
    if (!free_share) return true;
    const Shaft line(eye_, {point, point});
    for (const PlacedObstacle* obstacle : obstacles_) {
        if (line.meets(bounds_of(obstacle->voxels()).grown(1)) && obstacle->solid().first_contact(point, eye_, 0))
            return false;
    }
    const double scale = world_->agent.voxel_size;
    const Shaft rest(point * scale, {eye_ * scale, eye_ * scale}, std::max(0.0, *free_share - 1e-6));
    const Bounds target = relative({point, point});
    return !find_shadow([&](const Bounds& box) { return rest.meets(box); },
                        [&](const Shadow& shadow) { return shadow.holds(target); });
}

bool Viewpoint::sees_all_of(const Bounds& box) {
    const Bounds target = relative(box);
    const auto may_touch = [&](const Shadow& shadow) { return shadow.may_touch(target); };
    if (std::ranges::any_of(recent_, may_touch)) return false;
    const Shaft lines(eye_, box);
    for (const PlacedObstacle* obstacle : obstacles_) {
        if (lines.meets(obstacle->solid().bounds().grown(obstacle->solid().radius()))) return false;
    }
    const double scale = world_->agent.voxel_size;
    const Shaft in_world(eye_ * scale, {box.min * scale, box.max * scale});
    return !find_shadow([&](const Bounds& around) { return in_world.meets(around); }, may_touch);
}

bool Viewpoint::sees_none_of(const Bounds& box) const {
    const Bounds target = relative(box);
    return std::ranges::any_of(recent_, [&](const Shadow& shadow) { return shadow.holds(target); });
}

}  // namespace nav::detail
