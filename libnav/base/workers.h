#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace nav::detail {

/// A thread pool that runs loops in parallel. The calling thread counts as one of its threads.
class Workers {
public:
    explicit Workers(unsigned threads);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Calls `body(0)` to `body(count - 1)`, started in order, and returns when all have ended. A body may start a
    /// loop of its own; idle threads help the newest loop first, so few outer bodies are under way at once. After an
    /// exception no more bodies start, and that of the lowest index is rethrown, whatever the timing.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

private:
    struct Loop;

    void serve();
    void run_next(Loop& loop, std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable work_added_;
    std::condition_variable loop_ended_;
    std::vector<Loop*> open_loops_;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace nav::detail
