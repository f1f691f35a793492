#pragma once

#include <cstddef>
#include <cstdint>

namespace nav::detail {

/// Returns the least of the machine's memory, its container's, and the caps on this process.
std::uint64_t usable_memory();

/// Hands back to the system what the allocator keeps of freed memory, where it can.
void return_freed_memory();

}  // namespace nav::detail
