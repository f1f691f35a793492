#include "nav/async.h"

#include <condition_variable>
#include <deque>
#include <forward_list>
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
    add_counts(whole.stats, leg.stats);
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

/// The work of one call: a search from each waypoint to the next.
struct AsyncRequest {
    AsyncRequest(Snapshot snapshot, std::vector<Vec3> points, PathOptions settings,
                 std::optional<PathOutcome> outcome = {})
        : world(std::move(snapshot)),
          waypoints(std::move(points)),
          options(std::move(settings)),
          route(std::move(outcome)),
          // A route with no legs still takes a turn, so that its callback comes from the same thread as any other.
          legs(std::max<std::size_t>(waypoints.size(), 2) - 1, Path{}) {}

    Snapshot world;
    std::vector<Vec3> waypoints;
    PathOptions options;
    PathCallback callback;
    /// Set when the legs are those of an abstract path.
    std::optional<PathOutcome> route;
    std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);
    std::vector<Result<Path>> legs;
    /// How many legs have left the queue. The service's mutex guards it.
    std::size_t started = 0;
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

/// The message is short enough for a string to hold without allocating.
Error out_of_memory_error() {
    return {"out of memory", ErrorCode::out_of_memory};
}

template <class Body>
Result<Path> or_out_of_memory(const Body& body) {
    try {
        return body();
    } catch (const std::bad_alloc&) {
        return out_of_memory_error();
    }
}

void send_reply(const PathCallback& callback, Result<Path> answer) {
    try {
        if (callback) callback(std::move(answer));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
        // The callback has had its one reply, and the service must go on to answer the other requests.
    }
}

void run_at_once(const std::function<void()>& job) {
    job();
}

PathCallback fulfilling(std::future<Result<Path>>& future) {
    auto promise = std::make_shared<std::promise<Result<Path>>>();
    PathCallback callback = [promise](Result<Path> path) { promise->set_value(std::move(path)); };
    // The future is taken after the last allocation. A promise that is dropped while it has a future allocates an
    // error in its destructor, which ends the program when memory is short.
    future = promise->get_future();
    return callback;
}

}  // namespace

/// The queue is the service's own, and an executor's job only says "take the next". So destruction never waits for a
/// job that the game has not started.
struct PathService::Impl : std::enable_shared_from_this<Impl> {
    using Queue = std::deque<std::shared_ptr<AsyncRequest>>;
    /// A job moves from one list to another without allocating.
    using Jobs = std::forward_list<detail::PathJob>;

    Executor executor;
    std::vector<std::thread> threads;
    std::atomic<bool> stopping = false;

    std::mutex mutex;
    std::condition_variable task_added;
    std::condition_variable task_ended;
    /// A request stays here until its last leg has started.
    Queue queue;
    std::size_t running = 0;
    Jobs idle_jobs;

    template <class MakeRequest>
    PathRequest submit(PathCallback callback, const MakeRequest& make_request) {
        std::shared_ptr<AsyncRequest> request;
        try {
            request = make_request();
            const std::scoped_lock lock(mutex);
            queue.push_back(request);
            request->callback.swap(callback);
        } catch (const std::bad_alloc&) {
            send_reply(callback, out_of_memory_error());
            return {};
        }
        for (std::size_t leg = 0; leg < request->legs.size(); ++leg) {
            task_added.notify_one();
            if (executor && !stopping) schedule(request);
        }
        PathRequest handle;
        handle.cancelled_ = request->cancelled;
        return handle;
    }

    /// Hands the executor one job, for one leg of `request`.
    void schedule(const std::shared_ptr<AsyncRequest>& request) {
        try {
            executor([self = shared_from_this()] {
                std::unique_lock lock(self->mutex);
                if (!self->queue.empty()) self->run_next(lock);
            });
        } catch (...) {
            // The queue now has a leg more than the executor has jobs, so one leg of the request fails. If the jobs of
            // other requests have started all its legs, this thread does their work in return.
            std::unique_lock lock(mutex);
            if (const auto queued = std::ranges::find(queue, request); queued != queue.end()) {
                run_leg(lock, queued, true);
            } else if (!queue.empty()) {
                run_next(lock);
            }
        }
    }

    void serve() {
        std::unique_lock lock(mutex);
        while (true) {
            task_added.wait(lock, [&] { return stopping || !queue.empty(); });
            if (stopping) return;
            run_next(lock);
        }
    }

    void run_next(std::unique_lock<std::mutex>& lock) { run_leg(lock, queue.begin(), false); }

    /// Searches the next leg of a queued request, or fails it if `refused`, and replies after the last leg. No failed
    /// allocation may escape from here, or `running` would stay up and `stop` would wait for ever.
    void run_leg(std::unique_lock<std::mutex>& lock, const Queue::iterator& queued, bool refused) {
        std::shared_ptr<AsyncRequest> request = *queued;
        const std::size_t leg = request->started++;
        if (request->started == request->legs.size()) queue.erase(queued);
        Jobs job;
        if (!idle_jobs.empty()) job.splice_after(job.before_begin(), idle_jobs, idle_jobs.before_begin());
        ++running;
        lock.unlock();

        if (leg + 1 < request->waypoints.size()) {
            const auto find = [&] { return detail::guarded([&] { return search(job, *request, leg); }); };
            Result<Path>& result = request->legs[leg];
            result = refused ? out_of_memory_error() : or_out_of_memory(find);
            // A job that ran out of memory may be half updated, and others can use the memory that it holds.
            if (!result && result.error().code == ErrorCode::out_of_memory) job.clear();
        }
        if (++request->finished == request->legs.size())
            send_reply(request->callback, or_out_of_memory([&] { return request->answer(); }));
        // Whatever the callback holds is released outside the lock, and before the service may end.
        request.reset();

        lock.lock();
        idle_jobs.splice_after(idle_jobs.before_begin(), job);
        --running;
        task_ended.notify_all();
    }

    /// Uses the job in `jobs`, and makes one if there is none.
    Path search(Jobs& jobs, const AsyncRequest& request, std::size_t leg) const {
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
        detail::PathJob& job = jobs.empty() ? jobs.emplace_front() : jobs.front();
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
        // A scheduler that the executor owns may hold jobs, which keep this object alive. That cycle must be broken.
        executor = nullptr;
    }
};

PathService::PathService(unsigned threads) : impl_(std::make_shared<Impl>()) {
    const unsigned count = threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency());
    try {
        for (unsigned i = 0; i < count; ++i) impl_->threads.emplace_back([impl = impl_.get()] { impl->serve(); });
    } catch (const std::exception&) {
        // The service works with fewer threads. With none, requests run on the caller's thread.
        if (impl_->threads.empty()) impl_->executor = run_at_once;
    }
}

PathService::PathService(Executor executor) : impl_(std::make_shared<Impl>()) {
    impl_->executor = executor ? std::move(executor) : run_at_once;
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a callback could throw here, and callbacks must not.
PathService::~PathService() {
    impl_->stop();
}

PathRequest PathService::find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                                   PathCallback callback) {
    return impl_->submit(std::move(callback), [&] {
        return std::make_shared<AsyncRequest>(world, std::vector{from, to}, options);
    });
}

FuturePath PathService::find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
    FuturePath future;
    future.request = find_path(world, from, to, options, fulfilling(future.path));
    return future;
}

PathRequest PathService::refine(const Snapshot& world, const AbstractPath& route, const PathOptions& options,
                                PathCallback callback) {
    const PathOutcome& outcome = route;
    return impl_->submit(std::move(callback),
                         [&] { return std::make_shared<AsyncRequest>(world, route.waypoints, options, outcome); });
}

FuturePath PathService::refine(const Snapshot& world, const AbstractPath& route, const PathOptions& options) {
    FuturePath future;
    future.request = refine(world, route, options, fulfilling(future.path));
    return future;
}

}  // namespace nav
