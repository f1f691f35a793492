#pragma once

#include <sys/stat.h>

#include <ctime>

// What differs between POSIX systems. Each system's folder defines it.

namespace nav::detail {

timespec status_change_time(const struct stat& status);

}  // namespace nav::detail
