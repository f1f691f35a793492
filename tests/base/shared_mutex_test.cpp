#include "base/shared_mutex.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "support/catch.h"

namespace nav::test {
namespace {

TEST_CASE("a shared mutex excludes threads that begin to use it at the same moment") {
    struct Guarded {
        detail::SharedMutex mutex;
        std::atomic<int> arrived = 0;
        int count = 0;
    };
    std::vector<Guarded> all(1000);
    const auto count_each = [&] {
        for (Guarded& one : all) {
            for (++one.arrived; one.arrived < 2;) std::this_thread::yield();
            const std::unique_lock lock(one.mutex);
            const int before = one.count;
            std::this_thread::yield();
            one.count = before + 1;
        }
    };
    std::thread other(count_each);
    count_each();
    other.join();
    CHECK(std::ranges::count(all, 2, &Guarded::count) == std::ssize(all));
}

}  // namespace
}  // namespace nav::test
