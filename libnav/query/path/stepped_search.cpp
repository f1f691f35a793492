#include "nav/stepped_search.h"

#include "base/failure.h"
#include "base/stopwatch.h"
#include "query/path/path_job.h"

namespace nav {

struct SteppedSearch::Impl {
    /// The snapshot is unset when no search has begun, or the last one failed.
    std::optional<Snapshot> world;
    SearchObserver observer;
    detail::PathJob job;
    double seconds = 0;

    template <class Work>
    Result<> work(const Work& body) {
        if (!world) return Error{"no search has begun", ErrorCode::invalid_argument};
        const detail::Stopwatch watch;
        Result<> result = detail::guarded(body);
        seconds += watch.seconds();
        if (!result) world.reset();
        return result;
    }
};

SteppedSearch::SteppedSearch() : impl_(std::make_unique<Impl>()) {}
SteppedSearch::SteppedSearch(SteppedSearch&& other) noexcept = default;
SteppedSearch& SteppedSearch::operator=(SteppedSearch&& other) noexcept = default;
SteppedSearch::~SteppedSearch() = default;

Result<> SteppedSearch::begin(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options,
                              SearchObserver observer) {
    impl_->world = world;
    impl_->observer = std::move(observer);
    impl_->seconds = 0;
    return impl_->work([&] {
        impl_->job.begin(detail::Access::state(world), from, to, options, impl_->observer ? &impl_->observer : nullptr);
    });
}

Result<> SteppedSearch::advance(std::uint64_t count, Step step) {
    return impl_->work([&] { impl_->job.advance(count, step); });
}

bool SteppedSearch::done() const {
    return !impl_->world || impl_->job.done();
}

Result<Path> SteppedSearch::path() {
    Path path;
    const Result<> result = impl_->work([&] { path = impl_->job.path(); });
    if (!result) return result.error();
    path.stats.seconds = impl_->seconds;
    return path;
}

}  // namespace nav
