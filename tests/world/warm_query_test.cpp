#include "heap_count.h"
#include "search/finders.h"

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

}  // namespace nav::test
