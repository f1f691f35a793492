#include <sys/resource.h>
#include <unistd.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <algorithm>
#include <charconv>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "platform/posix/variants.h"
#include "platform/process_memory.h"

namespace nav::detail {

timespec status_change_time(const struct stat& status) {
    return status.st_ctim;
}

std::uint64_t usable_memory() {
    std::uint64_t bytes = UINT64_MAX;
    if (const std::int64_t pages = ::sysconf(_SC_PHYS_PAGES); pages > 0) {
        bytes = static_cast<std::uint64_t>(pages) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
    }
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit{};
        if (::getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
    }
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        const Result<Bytes> read = guarded([&] { return read_file(path_from_utf8(file)); });
        const std::string_view text = read ? as_text(*read) : "";
        std::uint64_t limit = UINT64_MAX;
        std::from_chars(text.data(), text.data() + text.size(), limit);
        bytes = std::min(bytes, limit);
    }
    return bytes;
}

void return_freed_memory() {
#if defined(__GLIBC__)
    ::malloc_trim(0);
#endif
}

}  // namespace nav::detail
