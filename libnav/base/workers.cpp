#include "base/workers.h"

#include <exception>

namespace nav::detail {

struct Workers::Loop {
    const std::function<void(std::size_t)>* body = nullptr;
    std::size_t count = 0;
    std::size_t next = 0;
    std::size_t running = 0;
    std::size_t failed_index = 0;
    std::exception_ptr failure;
};

Workers::Workers(unsigned threads) {
    try {
        for (unsigned i = 1; i < threads; ++i) threads_.emplace_back([this] { serve(); });
    } catch (const std::exception&) {
        // The system has no more threads to give. Results never depend on their number, so go on with fewer.
        return;
    }
}

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    work_added_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (threads_.empty() || count <= 1) {
        for (std::size_t i = 0; i < count; ++i) body(i);
        return;
    }
    Loop loop{.body = &body, .count = count};
    std::unique_lock lock(mutex_);
    open_loops_.push_back(&loop);
    work_added_.notify_all();
    while (loop.next < loop.count) run_next(loop, lock);
    loop_ended_.wait(lock, [&] { return loop.running == 0; });
    if (loop.failure) std::rethrow_exception(loop.failure);
}

void Workers::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        work_added_.wait(lock, [this] { return stopping_ || !open_loops_.empty(); });
        if (stopping_) return;
        run_next(*open_loops_.back(), lock);
    }
}

void Workers::run_next(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const std::size_t index = loop.next++;
    if (loop.next == loop.count) std::erase(open_loops_, &loop);
    ++loop.running;
    lock.unlock();
    std::exception_ptr failure;
    try {
        (*loop.body)(index);
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    if (failure && (!loop.failure || index < loop.failed_index)) {
        loop.failure = std::move(failure);
        loop.failed_index = index;
        loop.next = loop.count;
        std::erase(open_loops_, &loop);
    }
    if (--loop.running == 0 && loop.next == loop.count) loop_ended_.notify_all();
}

}  // namespace nav::detail
