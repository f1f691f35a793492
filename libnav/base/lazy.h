#pragma once

#include <atomic>
#include <memory>
#include <utility>

namespace nav::detail {

/// A value that is made on first use, by any thread. The maker must give the same value every time, since two threads
/// may both run it. Nothing waits, and a maker that throws leaves the value unmade.
template <class T>
class Lazy {
public:
    Lazy() = default;
    Lazy(Lazy&& other) noexcept : value_(other.value_.exchange(nullptr)) {}
    Lazy& operator=(Lazy&& other) noexcept {
        delete value_.exchange(other.value_.exchange(nullptr));
        return *this;
    }
    ~Lazy() { delete value_.load(); }

    template <class Make>
    const T& get(const Make& make) const {
        if (const T* value = peek()) return *value;
        auto made = std::make_unique<const T>(make());
        const T* earlier = nullptr;
        return value_.compare_exchange_strong(earlier, made.get()) ? *made.release() : *earlier;
    }
    /// Returns null until the value has been made.
    [[nodiscard]] const T* peek() const { return value_.load(std::memory_order_acquire); }

private:
    mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace nav::detail
