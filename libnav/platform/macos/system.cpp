#include <malloc/malloc.h>
#include <sys/sysctl.h>

#include "platform/posix/variants.h"
#include "platform/process_memory.h"

namespace nav::detail {

timespec status_change_time(const struct stat& status) {
    return status.st_ctimespec;
}

std::uint64_t usable_memory() {
    std::uint64_t bytes = 0;
    std::size_t size = sizeof bytes;
    return ::sysctlbyname("hw.memsize", &bytes, &size, nullptr, 0) == 0 ? bytes : UINT64_MAX;
}

void return_freed_memory() {
    ::malloc_zone_pressure_relief(nullptr, 0);
}

}  // namespace nav::detail
