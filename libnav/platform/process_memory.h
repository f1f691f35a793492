#pragma once

#include <cstdint>

// Implemented in system.cpp, with all other operating-system calls.

namespace nav::detail {

/// The least of the machine's memory, its container's, and the caps on this process.
std::uint64_t usable_memory();

/// Hands back to the system what the allocator keeps of freed memory, where it can.
void return_freed_memory();

/// Has the allocator hand back large blocks as soon as they are freed. It concerns the whole process, so only a program
/// calls it, before it starts threads.
void keep_little_freed_memory();

/// Under a cap on address space, keeps the allocator from using it up on reservations for threads. Likewise only for a
/// program to call.
void spare_capped_address_space();

}  // namespace nav::detail
