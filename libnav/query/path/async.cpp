#include "nav/async.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/failure.h"
#include "base/stopwatch.h"
#include "query/path/path_job.h"
#include "query/path/waypoints.h"

namespace nav::detail {
namespace {

/// Appends a leg to a path whose legs so far were all found.
void append_leg(Path& whole, const Path& leg) {
    whole.stats.iterations += leg.stats.iterations;
    whole.stats.expanded += leg.stats.expanded;
    whole.stats.visited += leg.stats.visited;
    whole.stats.sight_tests += leg.stats.sight_tests;
    whole.stats.seconds += leg.stats.seconds;
    whole.snap_unchecked = whole.snap_unchecked || leg.snap_unchecked;
    if (whole.sight != Sight::ray && leg.sight != Sight::octree) whole.sight = leg.sight;
    if (leg.status != PathStatus::found) whole.status = leg.status;
    if (leg.points.empty()) {
        whole.points.clear();
        whole.transitions.clear();
        whole.length = whole.cost = 0;
        return;
    }
    // A leg starts where the last one ended, unless the world has changed and it had to snap.
    const bool joined = !whole.points.empty() && whole.points.back() == leg.points.front();
    const double gap = whole.points.empty() ? 0 : distance(whole.points.back(), leg.points.front());
    for (const PathTransition& step : leg.transitions) {
        whole.transitions.emplace_back(step).point += whole.points.size() - (joined ? 1 : 0);
    }
    whole.points.insert(whole.points.end(), leg.points.begin() + (joined ? 1 : 0), leg.points.end());
    whole.length += gap + leg.length;
    whole.cost += gap + leg.cost;
}

}  // namespace

/// One call's work: a search from each waypoint to the next.
struct AsyncRequest {
    AsyncRequest(Snapshot snapshot, std::vector<Vec3> points, const PathOptions& settings, PathCallback when_done,
                 std::optional<PathOutcome> outcome = {})
        : world(std::move(snapshot)),
          waypoints(std::move(points)),
          options(settings),
          callback(std::move(when_done)),
          route(std::move(outcome)) {}

    Snapshot world;
    std::vector<Vec3> waypoints;
    PathOptions options;
    PathCallback callback;
    /// Set when the legs are those of an abstract path.
    std::optional<PathOutcome> route;
    std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);
    std::vector<Result<Path>> legs;
    std::atomic<std::size_t> finished = 0;

    Result<Path> answer() {
        if (!route) return std::move(legs.front());
        Path whole{*route};
        whole.transitions.clear();
        detail::Access::state(world).stamp(whole);
        for (std::size_t leg = 0; leg + 1 < waypoints.size(); ++leg) {
            if (!legs[leg]) return legs[leg];
            append_leg(whole, *legs[leg]);
            if (legs[leg]->status != PathStatus::found) break;
        }
        return whole;
    }
};

}  // namespace nav::detail

namespace nav {
namespace {

using detail::AsyncRequest;

PathCallback fulfilling(std::future<Result<Path>>& future) {
    auto promise = std::make_shared<std::promise<Result<Path>>>();
    future = promise->get_future();
    return [promise](Result<Path> path) { promise->set_value(std::move(path)); };
}

}  // namespace

/// The queue is the service's own, and an executor's job only says "take the next". So destruction never waits for a
/// job that the game has not started.
struct PathService::Impl : std::enable_shared_from_this<Impl> {
    struct Task {
        std::shared_ptr<AsyncRequest> request;
        std::size_t leg = 0;
    };

    Executor executor;
    std::vector<std::thread> threads;
    std::atomic<bool> stopping = false;

    std::mutex mutex;
    std::condition_variable task_added;
    std::condition_variable task_ended;
    std::deque<Task> queue;
    std::size_t running = 0;
    std::vector<std::unique_ptr<detail::PathJob>> idle_jobs;

    PathRequest submit(const std::shared_ptr<AsyncRequest>& request) {
        PathRequest handle;
        handle.cancelled_ = request->cancelled;
        // A route with no legs still takes a turn, so that its callback comes the same way as any other.
        const std::size_t tasks = std::max<std::size_t>(request->waypoints.size(), 2) - 1;
        request->legs.resize(tasks, Path{});
        {
            const std::scoped_lock lock(mutex);
            for (std::size_t leg = 0; leg < tasks; ++leg) queue.push_back({request, leg});
        }
        for (std::size_t leg = 0; leg < tasks; ++leg) {
            task_added.notify_one();
            if (!executor || stopping) continue;
            executor([self = shared_from_this()] {
                std::unique_lock lock(self->mutex);
                if (!self->queue.empty()) self->run_next(lock);
            });
        }
        return handle;
    }

    void serve() {
        std::unique_lock lock(mutex);
        while (true) {
            task_added.wait(lock, [&] { return stopping || !queue.empty(); });
            if (stopping) return;
            run_next(lock);
        }
    }

    void run_next(std::unique_lock<std::mutex>& lock) {
        if (idle_jobs.empty()) idle_jobs.push_back(std::make_unique<detail::PathJob>());
        std::unique_ptr<detail::PathJob> job = std::move(idle_jobs.back());
        idle_jobs.pop_back();
        Task task = std::move(queue.front());
        queue.pop_front();
        ++running;
        lock.unlock();

        AsyncRequest& request = *task.request;
        if (task.leg + 1 < request.waypoints.size()) {
            request.legs[task.leg] = detail::guarded([&] { return search(*job, request, task.leg); });
        }
        if (++request.finished == request.legs.size() && request.callback) request.callback(request.answer());
        // What the callback holds is let go of outside the lock, and before the service may end.
        task.request.reset();

        lock.lock();
        idle_jobs.push_back(std::move(job));
        --running;
        task_ended.notify_all();
    }

    Path search(detail::PathJob& job, const AsyncRequest& request, std::size_t leg) const {
        constexpr std::uint64_t nodes_between_checks = 64;
        const auto wanted = [&] { return !stopping && !*request.cancelled; };
        const detail::Stopwatch watch;
        Path path;
        path.status = PathStatus::cancelled;
        if (!wanted()) return path;
        const detail::WorldState& world = detail::Access::state(request.world);
        if (request.route) {
            if (auto step = detail::transition_leg(world, request.route->transitions, leg)) return std::move(*step);
        }
        job.begin(world, request.waypoints[leg], request.waypoints[leg + 1],
                  detail::options_for_leg(request.options, leg));
        while (!job.done() && wanted()) job.advance(nodes_between_checks, Step::node);
        if (job.done()) path = job.path();
        path.stats.seconds = watch.seconds();
        return path;
    }

    void stop() {
        std::unique_lock lock(mutex);
        stopping = true;
        task_added.notify_all();
        // A callback may add to the queue even now.
        while (running > 0 || !queue.empty()) {
            if (queue.empty()) {
                task_ended.wait(lock);
            } else {
                run_next(lock);
            }
        }
        idle_jobs.clear();
        lock.unlock();
        for (std::thread& thread : threads) thread.join();
        // A scheduler that the executor owns may hold jobs, and they hold this.
        executor = nullptr;
    }
};

PathService::PathService(unsigned threads) : impl_(std::make_shared<Impl>()) {
    const unsigned count = threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency());
    try {
        for (unsigned i = 0; i < count; ++i) impl_->threads.emplace_back([impl = impl_.get()] { impl->serve(); });
    } catch (const std::system_error&) {
        // Fewer threads will do; with none, requests run on the caller's.
        if (impl_->threads.empty()) impl_->executor = [](const std::function<void()>& job) { job(); };
    }
}

PathService::PathService(Executor executor) : impl_(std::make_shared<Impl>()) {
    impl_->executor = executor ? std::move(executor) : [](const std::function<void()>& job) { job(); };
}

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory throws, and callbacks must not.
PathService::~PathService() {
    impl_->stop();
}

PathRequest PathService::find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                                   PathCallback callback) {
    return impl_->submit(std::make_shared<AsyncRequest>(world, std::vector{from, to}, options, std::move(callback)));
}

FuturePath PathService::find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
    FuturePath future;
    future.request = find_path(world, from, to, options, fulfilling(future.path));
    return future;
}

PathRequest PathService::refine(const Snapshot& world, const AbstractPath& route, const PathOptions& options,
                                PathCallback callback) {
    const PathOutcome& outcome = route;
    return impl_->submit(std::make_shared<AsyncRequest>(world, route.waypoints, options, std::move(callback), outcome));
}

FuturePath PathService::refine(const Snapshot& world, const AbstractPath& route, const PathOptions& options) {
    FuturePath future;
    future.request = refine(world, route, options, fulfilling(future.path));
    return future;
}

}  // namespace nav
