#include "heap_count.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> live_bytes{0};
std::atomic<std::size_t> blocks_made{0};
std::atomic<std::size_t> attempts{0};
std::atomic<std::size_t> first_to_fail{0};
std::atomic<std::size_t> count_to_fail{0};

/// Sits just before each block.
struct alignas(std::max_align_t) BlockHeader {
    void* allocation;
    std::size_t size;
};

void* counted_new(std::size_t size, std::align_val_t alignment = {}) noexcept {
    if (const std::size_t attempt = attempts++; attempt >= first_to_fail && attempt - first_to_fail < count_to_fail)
        return nullptr;
    const std::size_t offset = std::max(sizeof(BlockHeader), static_cast<std::size_t>(alignment));
    // `malloc` leaves a header's alignment, so the next multiple of `offset` is at least a header further on.
    void* allocation = size + offset < size ? nullptr : std::malloc(offset + size);
    if (allocation == nullptr) return nullptr;
    void* block = static_cast<char*>(allocation) + (offset - reinterpret_cast<std::uintptr_t>(allocation) % offset);
    static_cast<BlockHeader*>(block)[-1] = {allocation, size};
    live_bytes += size;
    ++blocks_made;
    return block;
}

void* or_throw(void* block) {
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

void counted_delete(void* block) noexcept {
    if (block == nullptr) return;
    const BlockHeader header = static_cast<BlockHeader*>(block)[-1];
    live_bytes -= header.size;
    std::free(header.allocation);
}

}  // namespace

std::size_t nav::test::live_heap_bytes() {
    return live_bytes;
}

std::size_t nav::test::heap_allocations() {
    return blocks_made;
}

void nav::test::fail_allocations(std::size_t successes, std::size_t failures) {
    first_to_fail = attempts + successes;
    count_to_fail = failures;
}

bool nav::test::stop_failing_allocations() {
    count_to_fail = 0;
    return attempts > first_to_fail;
}

// Sanitizers supply every form, so none can be left to forward to another.
// clang-format off
void* operator new(std::size_t n) { return or_throw(counted_new(n)); }
void* operator new(std::size_t n, const std::nothrow_t&) noexcept { return counted_new(n); }
void* operator new(std::size_t n, std::align_val_t to) { return or_throw(counted_new(n, to)); }
void* operator new(std::size_t n, std::align_val_t to, const std::nothrow_t&) noexcept { return counted_new(n, to); }
void operator delete(void* block) noexcept { counted_delete(block); }
void operator delete(void* block, std::size_t) noexcept { counted_delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { counted_delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { counted_delete(block); }
void operator delete(void* block, const std::nothrow_t&) noexcept { counted_delete(block); }
void operator delete(void* block, std::align_val_t, const std::nothrow_t&) noexcept { counted_delete(block); }
void* operator new[](std::size_t n) { return or_throw(counted_new(n)); }
void* operator new[](std::size_t n, const std::nothrow_t&) noexcept { return counted_new(n); }
void* operator new[](std::size_t n, std::align_val_t to) { return or_throw(counted_new(n, to)); }
void* operator new[](std::size_t n, std::align_val_t to, const std::nothrow_t&) noexcept { return counted_new(n, to); }
void operator delete[](void* block) noexcept { counted_delete(block); }
void operator delete[](void* block, std::size_t) noexcept { counted_delete(block); }
void operator delete[](void* block, std::align_val_t) noexcept { counted_delete(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { counted_delete(block); }
void operator delete[](void* block, const std::nothrow_t&) noexcept { counted_delete(block); }
void operator delete[](void* block, std::align_val_t, const std::nothrow_t&) noexcept { counted_delete(block); }
// clang-format on
