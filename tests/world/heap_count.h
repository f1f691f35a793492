#pragma once

#include <cstddef>

namespace nav::test {

/// The bytes asked of `operator new` and not yet freed, on all threads. To count them, this test program
/// replaces every form of `new` and `delete`.
std::size_t live_heap_bytes();

/// How many blocks have been asked of it so far.
std::size_t heap_allocations();

}  // namespace nav::test
