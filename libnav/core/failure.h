#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "nav/result.h"

namespace nav::detail {

/// Bad input or an I/O failure. Internal code throws it, and `guarded` makes it a `Result` at the public boundary.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Messages read "file:place: cause; remedy", in lower case and without a full stop.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Failure(fmt::format(message, std::forward<Args>(args)...));
}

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
        return Error{failure.what()};
    }
}

/// The reverse of `guarded`.
template <class T>
T unwrap(Result<T> result) {
    if (!result) throw Failure(result.error().message);
    return *std::move(result);
}
inline void unwrap(const Result<>& result) {
    if (!result) throw Failure(result.error().message);
}

}  // namespace nav::detail
