#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <type_traits>

#include "nav/result.h"

namespace nav::tools {

/// Bad usage, bad input or an I/O failure. A program prints the message and exits with 2.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws `Failure`. Messages read "file:place: cause; remedy", in lower case and without a full stop.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Failure(fmt::format(message, std::forward<Args>(args)...));
}

/// Returns a result's value, or throws its error as a `Failure`.
template <class T>
T unwrap(Result<T> result) {
    if (!result) throw Failure(result.error().message);
    return *std::move(result);
}
inline void unwrap(const Result<>& result) {
    if (!result) throw Failure(result.error().message);
}

/// Runs `body`, and returns its value or the `Failure` that it threw.
template <class Body>
auto guarded(Body&& body) -> Result<decltype(body())> try {
    if constexpr (std::is_void_v<decltype(body())>) {
        body();
        return {};
    } else {
        return body();
    }
} catch (const Failure& failure) {
    return Error{failure.what()};
}

}  // namespace nav::tools
