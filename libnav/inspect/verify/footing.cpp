#include "inspect/verify/footing.h"

#include <numbers>

#include "geometry/trigonometry.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

/// The bake allows for the rounding of a level's numbers, by less than this many voxels.
constexpr double footing_tolerance = 0.01;

/// Returns the part of a segment that a triangle carries. The triangle must not be upright.
std::optional<Stretch> carried_part(const Vec3& a, const Vec3& b, const Triangle& triangle, const AgentProfile& agent) {
    const int up = up_axis_of(agent);
    const double beside = agent.voxel_size * (1 + footing_tolerance);
    const double step = agent.walk.value().step + agent.voxel_size * footing_tolerance;
    Bounds around = bounds_of(triangle).grown(beside);
    around.min[up] -= step - beside;
    around.max[up] += step - beside;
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
    cut(triangle.a, normal / normal[up], step);
    cut(triangle.a, normal / -normal[up], step);
    Vec3 facing;
    facing[up] = normal[up] > 0 ? 1 : -1;
    for (const auto& [from, to] :
         {std::pair(triangle.a, triangle.b), {triangle.b, triangle.c}, {triangle.c, triangle.a}}) {
        const Vec3 outward = cross(to - from, facing);
        cut(from, outward, beside * (std::abs(outward.x) + std::abs(outward[3 - up])));
    }
    return part;
}

}  // namespace

std::optional<Violation> check_footing(const WorldState& world, const Vec3& a, const Vec3& b) {
    const AgentProfile& agent = world.agent;
    const Walking& walk = agent.walk.value();
    const int up = up_axis_of(agent);
    const double least_cosine = quick_sine_and_cosine((walk.slope + 0.02) * std::numbers::pi / 180).cosine;
    std::vector<Stretch> carried;
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->find_along(*world.absent_pieces, a, b, walk.step + 2 * agent.voxel_size,
                                      [&](const Triangle& triangle) {
                                          const Vec3 normal = normal_of(triangle);
                                          if (normal[up] == 0 || std::abs(normal[up]) < least_cosine * length(normal))
                                              return false;
                                          if (const std::optional<Stretch> part = carried_part(a, b, triangle, agent))
                                              carried.push_back(*part);
                                          return false;
                                      });
    }
    const std::optional<Stretch> gap = first_gap(carried);
    if (!gap) return std::nullopt;
    return Violation{Violation::Kind::footing, 0, lerp(a, b, (gap->from + gap->to) / 2)};
}

}  // namespace nav::detail
