#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>

#include "nav/query.h"

namespace nav {

/// Hands a job to the game's own scheduler, to run once, on any thread, now or later. A job that runs after its
/// `PathService` has gone does nothing. If the executor throws, the request is answered with
/// `ErrorCode::out_of_memory`.
using Executor = std::function<void(std::function<void()> job)>;

/// Receives a request's answer. It is called exactly once, on the thread that finished the request, which is the
/// caller's own if the request could not be queued. It may make and cancel requests. It must not throw, wait for
/// another request or destroy the service.
using PathCallback = std::function<void(Result<Path>)>;

/// A handle on a request, for any thread. Dropping it does not cancel, and it may outlive the service.
class PathRequest {
public:
    /// Returns at once. The answer is then `cancelled`, unless the search was already at its end.
    void cancel() const {
        if (cancelled_) *cancelled_ = true;
    }

private:
    friend class PathService;
    std::shared_ptr<std::atomic<bool>> cancelled_;
};

struct FuturePath {
    PathRequest request{};
    std::future<Result<Path>> path{};
};

/// Finds paths in the background, starting them in the order asked, with the very answers of `Query`. A request keeps
/// the snapshot that it was given. Every member may be called from any thread.
///
/// When an allocation fails, the request is answered with `ErrorCode::out_of_memory` and the service goes on. A call
/// that cannot even allocate the future to return throws `std::bad_alloc`, and makes no request.
class PathService {
public:
    /// Starts threads of its own; 0 means one for each core.
    explicit PathService(unsigned threads = 0);
    explicit PathService(Executor executor);
    PathService(const PathService&) = delete;
    PathService& operator=(const PathService&) = delete;
    /// Cancels every request and returns once all have had their answers; those still queued get them on this thread.
    ~PathService();

    PathRequest find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                          PathCallback callback);
    [[nodiscard]] FuturePath find_path(const Snapshot& world, const Vec3& from, const Vec3& to,
                                       const PathOptions& options = {});

    /// Refines all legs in parallel and joins them. The statistics are the sum of the legs' and the route's. The first
    /// leg that is not `found` gives the status. The options, including the budget, apply to each leg.
    PathRequest refine(const Snapshot& world, const AbstractPath& route, const PathOptions& options,
                       PathCallback callback);
    [[nodiscard]] FuturePath refine(const Snapshot& world, const AbstractPath& route, const PathOptions& options = {});

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace nav
