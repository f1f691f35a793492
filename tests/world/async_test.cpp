#include "nav/async.h"

#include "base/failure.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

struct Baffles {
    Baffles() : world(bake_world(unit_agent(), {{{0, 0, 0}, {200, 16, 16}}}, scene)) {}

    static Triangles walls() {
        Triangles all;
        for (int i = 1; i < 10; ++i) add_wall(all, {{i * 20.0, -2, i % 2 * 8.0 - 2}, {i * 20.0, 18, i % 2 * 8.0 + 10}});
        return all;
    }

    Triangles scene = walls();
    Snapshot world;
    Vec3 from{2, 8, 8};
    Vec3 to{198, 8, 8};
};

TEST_CASE_METHOD(Baffles, "background paths are those of a query, and legs join", "[threads]") {
    PathService service(3);
    Query query;
    std::vector<FuturePath> futures(20);
    for (FuturePath& future : futures) future = service.find_path(world, from, to);
    const Path expected = unwrap(query.find_path(world, from, to));
    for (FuturePath& future : futures) CHECK(unwrap(future.path.get()).points == expected.points);
    CHECK_FALSE(service.find_path(world, from, to, {.snap = -1}).path.get());

    const AbstractPath route = unwrap(query.find_abstract_path(world, from, to));
    REQUIRE(route.legs() > 1);
    check_clear_path(unwrap(service.refine(world, route, {}).path.get()), from, to, world, scene);
    CHECK(unwrap(service.refine(world, AbstractPath{}, {}).path.get()).status == PathStatus::unreachable);
}

TEST_CASE_METHOD(Baffles, "a game's executor may run its jobs late, or after the service has gone", "[threads]") {
    std::vector<std::function<void()>> jobs;
    std::vector<PathStatus> answers;
    const PathCallback note = [&](Result<Path> path) { answers.push_back(path->status); };
    {
        PathService service([&](std::function<void()> job) { jobs.push_back(std::move(job)); });
        service.find_path(world, from, to, {}, note).cancel();
        service.find_path(world, from, to, {}, note);
        service.find_path(world, from, to, {}, note);
        CHECK(answers.empty());
        jobs.at(0)();
        jobs.at(1)();
    }
    jobs.at(2)();
    CHECK(answers == std::vector{PathStatus::cancelled, PathStatus::found, PathStatus::cancelled});
}

TEST_CASE_METHOD(Baffles, "every request is answered once, through cancellation and destruction", "[threads]") {
    std::atomic<int> answers = 0;
    const PathCallback count = [&](const Result<Path>& path) {
        if (path->status == PathStatus::found || (path->status == PathStatus::cancelled && path->points.empty())) {
            ++answers;
        }
    };
    for (int round = 0; round < 10; ++round) {
        PathService service(2);
        for (int i = 0; i < 20; ++i) {
            const PathRequest request = service.find_path(world, from, to, {}, [&](Result<Path> path) {
                count(std::move(path));
                service.find_path(world, to, from, {}, count);
            });
            std::this_thread::yield();
            if (i % 2 == 0) request.cancel();
        }
    }
    CHECK(answers == 400);
}

}  // namespace
}  // namespace nav::test
