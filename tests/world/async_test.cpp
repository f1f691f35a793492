#include "nav/async.h"

#include "base/failure.h"
#include "heap_count.h"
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

/// Counts the replies to one request, without allocating.
struct Replies {
    void note(const Result<Path>& path) {
        if (!path && path.error().code == ErrorCode::out_of_memory) ++out_of_memory;
        if (path && path->status == PathStatus::found) ++found;
        ++all;
    }

    std::atomic<int> all = 0;
    std::atomic<int> found = 0;
    std::atomic<int> out_of_memory = 0;
};

TEST_CASE_METHOD(Baffles, "a request is answered once, whichever allocation fails") {
    const bool own_thread = GENERATE(false, true);
    const bool refining = GENERATE(false, true);
    const std::size_t failures = GENERATE(1, 1'000'000);
    const AbstractPath route = unwrap(Query().find_abstract_path(world, from, to));
    REQUIRE(route.legs() > 1);
    std::size_t successes = 0;
    for (bool failed = true; failed; ++successes) {
        CAPTURE(own_thread, refining, failures, successes);
        Replies replies;
        {
            const auto service =
                own_thread ? std::make_unique<PathService>(1) : std::make_unique<PathService>(Executor());
            PathCallback note = [&](const Result<Path>& path) { replies.note(path); };
            fail_allocations(successes, failures);
            if (refining) {
                service->refine(world, route, {}, std::move(note));
            } else {
                service->find_path(world, from, to, {}, std::move(note));
            }
            // The `atomic::wait` of MinGW's GCC 12 can miss its notification, and then waits for ever.
            while (replies.all == 0) std::this_thread::yield();
            failed = stop_failing_allocations();
            REQUIRE(unwrap(service->find_path(world, from, to).path.get()).status == PathStatus::found);
        }
        REQUIRE(replies.all == 1);
        REQUIRE((failed ? replies.out_of_memory : replies.found) == 1);
    }
    CHECK(successes > 20);
}

TEST_CASE_METHOD(Baffles, "a future that was handed out is fulfilled, whichever allocation fails") {
    int thrown = 0;
    int refused = 0;
    for (std::size_t successes = 0; successes < 20; ++successes) {
        FuturePath future;
        {
            PathService service{Executor()};
            fail_allocations(successes, 1'000'000);
            try {
                future = service.find_path(world, from, to);
            } catch (const std::bad_alloc&) {
                ++thrown;
            }
        }
        const bool failed = stop_failing_allocations();
        REQUIRE(failed);
        if (!future.path.valid()) continue;
        const Result<Path> path = future.path.get();
        refused += !path && path.error().code == ErrorCode::out_of_memory ? 1 : 0;
    }
    CHECK(refused > 10);
    CHECK(thrown + refused == 20);
}

TEST_CASE_METHOD(Baffles, "an executor that throws fails its own request and no other") {
    const AbstractPath route = unwrap(Query().find_abstract_path(world, from, to));
    std::vector<std::function<void()>> jobs;
    Replies accepted;
    Replies refused;
    {
        PathService service([&](std::function<void()> job) {
            if (!jobs.empty()) throw std::length_error("the scheduler is full");
            jobs.push_back(std::move(job));
        });
        service.find_path(world, from, to, {}, [&](const Result<Path>& path) { accepted.note(path); });
        service.refine(world, route, {}, [&](const Result<Path>& path) { refused.note(path); });
        CHECK(refused.out_of_memory == 1);
        CHECK(accepted.all == 0);
        jobs.at(0)();
    }
    CHECK(accepted.found == 1);
    CHECK(accepted.all + refused.all == 2);
}

}  // namespace
}  // namespace nav::test
