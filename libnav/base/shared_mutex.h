#pragma once

#include <shared_mutex>

namespace nav::detail {

/// A `std::shared_mutex` that several threads may begin to use at once. MinGW sets that one up on its first use, and a
/// thread that loses the race to do so goes on without the lock.
class SharedMutex : public std::shared_mutex {
public:
    SharedMutex() {
        lock();
        unlock();
    }
};

}  // namespace nav::detail
