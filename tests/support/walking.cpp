#include "support/walking.h"

#include <fmt/format.h>

#include "support/reference.h"

namespace nav::test {

void add_strip(Triangles& scene, std::span<const Vec3> profile, double width) {
    for (std::size_t i = 1; i < profile.size(); ++i)
        add_quad(scene, {profile[i - 1].x, profile[i - 1].y, -width / 2}, {0, 0, width}, profile[i] - profile[i - 1]);
}

std::string walking_fault(std::span<const Vec3> points, const AgentProfile& agent, std::span<const Triangle> triangles,
                          Footing footing) {
    const Walking& walk = agent.walk.value();
    const Vec3 up = walk.z_up ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
    const double tolerance = 1e-4 * agent.radius;
    const auto box_of = [](const Triangle& triangle) {
        Bounds box{triangle.a, triangle.a};
        box.add(triangle.b);
        box.add(triangle.c);
        return box;
    };
    const auto room_of = [&](const Vec3& from, const Vec3& to) {
        Bounds box{from - up * walk.step, from + up * walk.height};
        box.add({to - up * walk.step, to + up * walk.height});
        return box.grown(agent.keep_out());
    };
    const auto is_flat = [&](const Triangle& triangle) {
        const Vec3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
        return std::abs(dot(normal, up)) > 0.7 * length(normal);
    };
    Triangles near;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Bounds swept = room_of(points[i - 1], points[i]);
        near.clear();
        std::ranges::copy_if(triangles, std::back_inserter(near),
                             [&](const Triangle& one) { return box_of(one).overlaps(swept); });
        const int parts = static_cast<int>(distance(points[i - 1], points[i]) / (0.1 * agent.radius)) + 1;
        for (int part = 0; part <= parts; ++part) {
            const Vec3 feet = points[i - 1] + (points[i] - points[i - 1]) * part / parts;
            const Bounds room = room_of(feet, feet);
            bool has_ground = footing == Footing::none;
            for (const Triangle& triangle : near) {
                if (!box_of(triangle).overlaps(room)) continue;
                const Vec3 reach = up * (walk.step + tolerance);
                const double aside = std::sqrt(squared_distance(feet - reach, feet + reach, triangle));
                has_ground = has_ground || aside < (footing == Footing::nearby ? agent.radius / 2 : tolerance) ||
                             (footing == Footing::nearby &&
                              std::sqrt(squared_distance(feet, triangle)) <= length(reach) && is_flat(triangle));
                const double gap = std::sqrt(squared_distance(feet + up * (walk.step + agent.radius),
                                                              feet + up * (walk.height - agent.radius), triangle));
                if (gap < agent.keep_out() - tolerance)
                    return fmt::format("the body is {} from a triangle at {},{},{}", gap, feet.x, feet.y, feet.z);
            }
            if (!has_ground) return fmt::format("there is no ground at {},{},{}", feet.x, feet.y, feet.z);
        }
    }
    return "";
}

std::string walking_fault(const Path& path, const AgentProfile& agent, std::span<const Triangle> triangles,
                          Footing footing) {
    std::size_t first = 0;
    bool is_walked = path.transitions.empty() || path.transitions.front().from_medium == "ground";
    std::string faults;
    for (const PathTransition& step : path.transitions) {
        faults += walking_fault(std::span(path.points).subspan(first, step.point + 1 - first), agent, triangles,
                                is_walked ? footing : Footing::none);
        faults += walking_fault(step.link.empty() ? std::vector{step.from, step.to} : step.arc, agent, triangles,
                                Footing::none);
        first = step.point + 1;
        is_walked = step.to_medium == "ground";
    }
    return faults +
           walking_fault(std::span(path.points).subspan(first), agent, triangles, is_walked ? footing : Footing::none);
}

}  // namespace nav::test
