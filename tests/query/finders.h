#pragma once

#include "base/failure.h"
#include "inspect/verify/verify.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {

constexpr std::array all_algorithms{Algorithm::portal, Algorithm::astar, Algorithm::theta, Algorithm::lazy_theta};

/// Each finder, and the portal finder in each mode of the hierarchy.
inline std::vector<PathOptions> every_finder() {
    return {{.hierarchy = Hierarchy::automatic}, {.hierarchy = Hierarchy::always},
            {.hierarchy = Hierarchy::never},     {.algorithm = Algorithm::astar},
            {.algorithm = Algorithm::theta},     {.algorithm = Algorithm::lazy_theta}};
}

/// Each finder with each option that keeps clearance: alone, and all together.
inline std::vector<PathOptions> every_clear_option() {
    std::vector<PathOptions> all;
    for (const Algorithm algorithm : all_algorithms) {
        all.insert(all.end(), {{.algorithm = algorithm},
                               {.algorithm = algorithm, .heuristic_scale = 3},
                               {.algorithm = algorithm, .cost = TraversalCost::fixed},
                               {.algorithm = algorithm, .heuristic = Heuristic::manhattan},
                               {.algorithm = algorithm, .size_compensation = true},
                               {.algorithm = algorithm, .sight = Sight::sphere},
                               {.algorithm = algorithm, .straight_line = false},
                               {.algorithm = algorithm, .shortcut = true},
                               {.algorithm = algorithm, .smooth = 6},
                               {.algorithm = algorithm,
                                .heuristic_scale = 1.5,
                                .hierarchy = Hierarchy::always,
                                .cost = TraversalCost::fixed,
                                .heuristic = Heuristic::manhattan,
                                .size_compensation = true,
                                .sight = Sight::sphere,
                                .straight_line = false,
                                .shortcut = true,
                                .smooth = 3}});
    }
    return all;
}

inline Path ask_path(Query& query, const Snapshot& world, const Vec3& from, const Vec3& to,
                     const PathOptions& options) {
    return detail::unwrap(query.find_path(world, from, to, options));
}

inline bool verifies(const Snapshot& world, const Path& path) {
    return path.points.size() >= 2 && !detail::verify_path(world, path.points, path.sight);
}

/// In degrees, between consecutive segments.
inline double largest_turn(std::span<const Vec3> points) {
    double largest = 0;
    for (std::size_t i = 2; i < points.size(); ++i) {
        const Vec3 in = points[i - 1] - points[i - 2];
        const Vec3 out = points[i] - points[i - 1];
        largest = std::max(largest, std::atan2(length(cross(in, out)), dot(in, out)));
    }
    return largest * 45 / std::atan(1.0);
}

/// Three walls across two volumes, with holes far apart, and a sealed box.
struct Slalom {
    explicit Slalom(double unit = 1) : from(Vec3{-35, 0.25, 1} * unit), to(Vec3{36, -2, 0.75} * unit) {
        add_wall(triangles, {{-20.3, -30, -30}, {-20.3, 30, 30}}, {{0, 4, 8}, {0, 10, 14}});
        add_wall(triangles, {{2.4, -30, -30}, {2.4, 30, 30}}, {{0, -10, -15}, {0, -4, -9}});
        add_wall(triangles, {{22.2, -30, -30}, {22.2, 30, 30}}, {{0, 3, 9}, {0, 9, 15}});
        add_box(triangles, {{28.2, -9.3, -15.3}, {36.2, -1.3, -7.3}});
        for (Triangle& t : triangles) t = {t.a * unit, t.b * unit, t.c * unit};
        const std::vector<Bounds> volumes{{Vec3{-41, -13, -19} * unit, Vec3{7, 13, 19} * unit},
                                          {Vec3{7, -13, -19} * unit, Vec3{41, 13, 19} * unit}};
        world = bake_world({.radius = 0.5 * unit, .voxel_size = unit}, volumes, triangles);
    }

    static constexpr Vec3 sealed{32, -5, -11};
    Vec3 from;
    Vec3 to;
    Triangles triangles;
    std::optional<Snapshot> world;
};

}  // namespace nav::test
