#pragma once

// Standard C++ cannot prefetch. A game can build the agents without Highway, and then only large crowds are slower.
#if __has_include(<hwy/cache_control.h>)
#include <hwy/cache_control.h>
#endif

namespace nav::detail {

/// Starts to bring the memory into the processor's caches, and does not wait for it.
inline void prefetch_memory([[maybe_unused]] const void* address) {
#if __has_include(<hwy/cache_control.h>)
    hwy::Prefetch(static_cast<const char*>(address));
#endif
}

}  // namespace nav::detail
