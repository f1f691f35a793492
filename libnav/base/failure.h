#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "nav/result.h"

namespace nav::detail {

/// An `Error` on its way out of the library. Internal code throws it, and `guarded` makes it a `Result` at the public
/// boundary.
class Failure : public std::runtime_error {
public:
    explicit Failure(const Error& error) : std::runtime_error(error.message), code_(error.code) {}

    [[nodiscard]] ErrorCode code() const { return code_; }
    [[nodiscard]] Error error() const { return {what(), code_}; }

private:
    ErrorCode code_;
};

/// Throws `Failure`. Messages read "file:place: cause; remedy", in lower case and without a full stop.
template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
    throw Failure({fmt::format(message, std::forward<Args>(args)...), code});
}

// The three most common codes have short forms.
template <class... Args>
[[noreturn]] void fail_argument(fmt::format_string<Args...> message, Args&&... args) {
    fail(ErrorCode::invalid_argument, message, std::forward<Args>(args)...);
}
template <class... Args>
[[noreturn]] void fail_input(fmt::format_string<Args...> message, Args&&... args) {
    fail(ErrorCode::invalid_input, message, std::forward<Args>(args)...);
}
template <class... Args>
[[noreturn]] void fail_damaged(fmt::format_string<Args...> message, Args&&... args) {
    fail(ErrorCode::damaged, message, std::forward<Args>(args)...);
}

/// Runs `body`, and returns its value or the `Failure` that it threw.
template <class Body>
auto guarded(Body&& body) -> Result<decltype(body())> {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return {};
        } else {
            return body();
        }
    } catch (const Failure& failure) {
        return failure.error();
    }
}

/// Returns a result's value, or throws its error as a `Failure`.
template <class T>
T unwrap(Result<T> result) {
    if (!result) throw Failure(result.error());
    return *std::move(result);
}
inline void unwrap(const Result<>& result) {
    if (!result) throw Failure(result.error());
}

}  // namespace nav::detail
