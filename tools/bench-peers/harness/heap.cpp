#include "bench-peers/harness/heap.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

struct Tally {
    bool counting = false;
    std::int64_t bytes = 0;
    nav::peers::HeapUse use;
};
thread_local constinit Tally tally;

void* tallied(void* block) {
    if (block == nullptr) throw std::bad_alloc();
    if (!tally.counting) return block;
    ++tally.use.allocations;
    tally.bytes += static_cast<std::int64_t>(malloc_usable_size(block));
    tally.use.peak_bytes = std::max(tally.use.peak_bytes, tally.bytes);
    return block;
}

void release(void* block) {
    if (tally.counting) tally.bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
    std::free(block);
}

}  // namespace

nav::peers::HeapUse nav::peers::heap_use_of(const std::function<void()>& body) {
    tally = {.counting = true};
    body();
    tally.counting = false;
    return tally.use;
}

// The array and nothrow forms call these.
// clang-format off
void* operator new(std::size_t n) { return tallied(std::malloc(n)); }
void* operator new(std::size_t n, std::align_val_t to) { return tallied(memalign(static_cast<std::size_t>(to), n)); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
// clang-format on
