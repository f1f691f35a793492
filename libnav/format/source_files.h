#pragma once

#include <memory>
#include <string_view>

#include "base/bytes.h"
#include "nav/file_source.h"
#include "platform/files.h"

// Reading baked files through a `FileSource`. Each function throws `Failure`, naming the file.

namespace nav::detail {

/// The result keeps `source` alive.
std::shared_ptr<const ReadableFile> open_file(const std::shared_ptr<const FileSource>& source, std::string_view name);

/// The range must be within the file. `label` names the file in messages.
Bytes read_range(const ReadableFile& file, std::uint64_t offset, std::size_t size, std::string_view label);

/// Reads a whole index or chunk file.
Bytes read_container_file(const FileSource& source, std::string_view name);

/// Wraps bytes that are already in memory as a file.
std::unique_ptr<ReadableFile> memory_file(SharedBytes bytes);

}  // namespace nav::detail
