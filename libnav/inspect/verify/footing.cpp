#include "inspect/verify/footing.h"

#include <numbers>

#include "geometry/trigonometry.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

/// The bake allows for the rounding of a level's numbers, by less than this many voxels.
constexpr double footing_tolerance = 0.01;

/// Returns the part of a segment that is within `beside` of a triangle along each level axis, and within `rise` of its
/// plane along `up`. The triangle must not be upright.
std::optional<Stretch> part_over(const Vec3& a, const Vec3& b, const Triangle& triangle, int up, double beside,
                                 double rise) {
    Bounds around = bounds_of(triangle).grown(beside);
    around.min[up] -= rise - beside;
    around.max[up] += rise - beside;
    std::optional<Stretch> part = clip_segment(a, b, around);
    // This keeps the part whose distance from `origin`, along `outward`, is at most `limit`.
    const auto cut = [&](const Vec3& origin, const Vec3& outward, double limit) {
        const double first = dot(a - origin, outward) - limit;
        const double last = dot(b - origin, outward) - limit;
        if (!part || (first <= 0 && last <= 0)) return;
        if (first > 0 && last > 0) return part.reset();
        if (first > 0) part->from = std::max(part->from, first / (first - last));
        if (last > 0) part->to = std::min(part->to, first / (first - last));
        if (part->from > part->to) part.reset();
    };
    const Vec3 normal = normal_of(triangle);
    cut(triangle.a, normal / normal[up], rise);
    cut(triangle.a, normal / -normal[up], rise);
    Vec3 facing;
    facing[up] = normal[up] > 0 ? 1 : -1;
    for (const auto& [from, to] :
         {std::pair(triangle.a, triangle.b), {triangle.b, triangle.c}, {triangle.c, triangle.a}}) {
        const Vec3 outward = cross(to - from, facing);
        cut(from, outward, beside * (std::abs(outward.x) + std::abs(outward[3 - up])));
    }
    return part;
}

/// Returns what is within `reach` of a triangle, of a part of a segment.
std::optional<Stretch> part_near(const Vec3& a, const Vec3& b, const Triangle& triangle, Stretch part, double reach) {
    const std::optional<double> first = first_contact(a, b, reach, triangle);
    const std::optional<double> last = first_contact(b, a, reach, triangle);
    if (!first || !last) return std::nullopt;
    part = {std::max(part.from, *first), std::min(part.to, 1 - *last)};
    return part.from <= part.to ? std::optional(part) : std::nullopt;
}

std::vector<Triangle> ground_along(const WorldState& world, const Vec3& a, const Vec3& b, double reach) {
    const int up = up_axis_of(world.agent);
    const double slope = world.agent.walk.value().slope;
    const double least_cosine = quick_sine_and_cosine((slope + 0.02) * std::numbers::pi / 180).cosine;
    std::vector<Triangle> ground;
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->find_along(*world.absent_pieces, a, b, reach, [&](const Triangle& triangle) {
            const Vec3 normal = normal_of(triangle);
            if (normal[up] != 0 && std::abs(normal[up]) >= least_cosine * length(normal)) ground.push_back(triangle);
            return false;
        });
    }
    return ground;
}

}  // namespace

std::optional<Violation> check_footing(const WorldState& world, const Vec3& a, const Vec3& b) {
    const int up = up_axis_of(world.agent);
    const double voxel = world.agent.voxel_size * (1 + footing_tolerance);
    const double step = world.agent.walk.value().step + world.agent.voxel_size * footing_tolerance;
    const std::vector<Triangle> ground = ground_along(world, a, b, 2 * (step + voxel));
    std::vector<Stretch> within_a_step;
    for (const Triangle& triangle : ground) {
        if (const std::optional<Stretch> part = part_over(a, b, triangle, up, voxel, step))
            within_a_step.push_back(*part);
    }
    if (!first_gap(within_a_step)) return std::nullopt;

    // The feet may be lifted for the next stair, or by a steep slope. The ground that is within a step is then beside
    // them, and that below them is deeper.
    std::vector<Stretch> over_ground;
    for (const Triangle& triangle : ground) {
        const Vec3 normal = normal_of(triangle);
        const double deepest =
            2 * step + voxel * (std::abs(normal.x) + std::abs(normal[3 - up])) / std::abs(normal[up]);
        if (const std::optional<Stretch> part = part_over(a, b, triangle, up, voxel, deepest))
            over_ground.push_back(*part);
        const std::optional<Stretch> beside = part_over(a, b, triangle, up, 2 * voxel, 2 * deepest);
        if (const std::optional<Stretch> part = beside ? part_near(a, b, triangle, *beside, step) : std::nullopt)
            within_a_step.push_back(*part);
    }
    std::optional<Stretch> gap = first_gap(within_a_step);
    if (!gap) gap = first_gap(over_ground);
    if (!gap) return std::nullopt;
    return Violation{Violation::Kind::footing, 0, lerp(a, b, (gap->from + gap->to) / 2)};
}

}  // namespace nav::detail
