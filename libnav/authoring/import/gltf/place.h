#pragma once

#include "base/failure.h"

namespace nav::detail {

/// Runs `body`. If it fails, the message gains `list[index]` in front, so that it leads to the fault.
template <class Body>
decltype(auto) inside_element(std::string_view list, std::size_t index, const Body& body) {
    try {
        return body();
    } catch (const Failure& failure) {
        fail(failure.code(), "{}[{}]: {}", list, index, failure.what());
    }
}

}  // namespace nav::detail
