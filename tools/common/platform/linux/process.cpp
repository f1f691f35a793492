#include <sys/resource.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include "common/platform/system.h"

namespace nav::tools {

std::optional<std::filesystem::path> own_program_path() {
    std::error_code error;
    std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
    if (error) return std::nullopt;
    return path;
}

void keep_little_freed_memory() {
#if defined(__GLIBC__)
    // Left alone, the two thresholds rise with each large block that is freed, to 32 and 64 MiB for every thread.
    ::mallopt(M_MMAP_THRESHOLD, 512 << 10);
    ::mallopt(M_TRIM_THRESHOLD, 512 << 10);
#endif
}

void spare_capped_address_space() {
#if defined(__GLIBC__)
    // Each further arena reserves 64 MiB.
    rlimit limit{};
    if (::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) ::mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace nav::tools
