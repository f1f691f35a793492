#include "platform/process_memory.h"

#include <malloc.h>

#include <algorithm>

#include "platform/windows/win32.h"

namespace nav::detail {

std::uint64_t usable_memory() {
    MEMORYSTATUSEX machine{.dwLength = sizeof machine};
    std::uint64_t bytes = ::GlobalMemoryStatusEx(&machine) != 0 ? machine.ullTotalPhys : UINT64_MAX;
    // Containers and build farms cap a process through its job.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
    if (::QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr) != 0) {
        const DWORD limits = job.BasicLimitInformation.LimitFlags;
        if ((limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0)
            bytes = std::min<std::uint64_t>(bytes, job.ProcessMemoryLimit);
        if ((limits & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) bytes = std::min<std::uint64_t>(bytes, job.JobMemoryLimit);
    }
    return bytes;
}

void return_freed_memory() {
    ::_heapmin();
}

}  // namespace nav::detail
