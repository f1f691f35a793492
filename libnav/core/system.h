#pragma once

#include <filesystem>
#include <memory>

#include "core/bytes.h"

// Every operating-system call of the project is behind this header. Failures throw `Failure`, naming the file.

namespace nav::detail {

Bytes read_file(const std::filesystem::path& path);

/// Read-only bytes that live as long as any copy of `owner`.
struct SharedBytes {
    ByteView view;
    std::shared_ptr<const void> owner;
};

/// Maps a file, so that only the parts that are used get read. It stays readable when it is deleted or renamed over,
/// but must not be rewritten in place.
SharedBytes map_file(const std::filesystem::path& path);

}  // namespace nav::detail
