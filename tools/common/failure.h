#pragma once

#include "base/failure.h"

namespace nav::tools {

using detail::Failure;
using detail::guarded;
using detail::unwrap;

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    detail::fail_input(message, std::forward<Args>(args)...);
}

}  // namespace nav::tools
