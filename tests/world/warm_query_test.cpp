#include "heap_count.h"
#include "query/finders.h"

namespace nav::test {

TEST_CASE("a warm query allocates its result and nothing else") {
    const Slalom scene;
    std::vector<PathOptions> all = every_clear_option();
    for (PathOptions options : every_finder()) {
        options.budget = 5;
        options.partial = true;
        all.push_back(options);
    }
    for (const PathOptions& options : all) {
        CAPTURE(options.algorithm, options.sight, options.smooth, options.budget);
        Query query;
        ask_path(query, *scene.world, scene.from, scene.to, options);
        const std::size_t before = heap_allocations();
        const Result<Path> path = query.find_path(*scene.world, scene.from, scene.to, options);
        const std::size_t allocations = heap_allocations() - before;
        REQUIRE(path);
        CHECK(allocations == 1);
    }
}

TEST_CASE("a warm query among areas and links allocates its result and nothing else") {
    Triangles wall;
    add_wall(wall, {{0.3, -9, -9}, {0.3, 40, 40}}, {{0, 14, 1}, {0, 22, 7}});
    const Annotations annotations{.modifiers = {{{{-20, 0, 0}, {-12, 16, 8}}, 5},
                                                {{{8, 18, 0}, {20, 24, 8}}, 0.5},
                                                {{{30, 0, 0}, {40, 24, 8}}, 2, "", "water"}},
                                  .links = {{"chute", {-30, 20, 4}, {-24, 20, 4}, "slide", 1}},
                                  .rules = {{"air", "water", "dive", 3}}};
    const Snapshot world = bake_living_world(unit_agent(), {{{-40, 0, 0}, {40, 24, 8}}}, wall, annotations).snapshot();
    for (const PathOptions& options : every_clear_option()) {
        for (const Vec3& goal : {Vec3{5, 4, 4}, Vec3{35, 4, 4}}) {
            CAPTURE(options.algorithm, options.heuristic_scale.value_or(0), options.sight, options.smooth, goal);
            Query query;
            ask_path(query, world, {-35, 20, 4}, goal, options);
            const std::size_t before = heap_allocations();
            const Result<Path> path = query.find_path(world, {-35, 20, 4}, goal, options);
            const std::size_t allocations = heap_allocations() - before;
            REQUIRE(path);
            REQUIRE(path->status == PathStatus::found);
            // The points, and the transitions. Their names are short enough to need none.
            CHECK(allocations == (path->transitions.empty() ? 1 : 2));
        }
    }
}

}  // namespace nav::test
