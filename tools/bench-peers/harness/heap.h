#pragma once

#include <cstdint>
#include <functional>

namespace nav::peers {

struct HeapUse {
    std::int64_t allocations = 0;
    /// The most bytes held at once, beyond those held at the start.
    std::int64_t peak_bytes = 0;
};

/// Measures what `body` allocates with `new` on this thread. Outside such a call nothing is counted, so no timing pays
/// for it.
HeapUse heap_use_of(const std::function<void()>& body);

}  // namespace nav::peers
