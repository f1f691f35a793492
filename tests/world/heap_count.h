#pragma once

#include <cstddef>

namespace nav::test {

/// The bytes asked of `operator new` and not yet freed, on all threads. To count them, this test program
/// replaces every form of `new` and `delete`.
std::size_t live_heap_bytes();

/// How many blocks have been asked of it so far.
std::size_t heap_allocations();

/// Lets `successes` more allocations succeed, on all threads together, and makes the `failures` after them fail.
void fail_allocations(std::size_t successes, std::size_t failures);

/// Cancels any failures still to come, and returns whether one has happened.
bool stop_failing_allocations();

}  // namespace nav::test
