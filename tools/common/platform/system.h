#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "common/input/text.h"

// The programs reach the operating system only through this header. Failures throw `Failure`, naming the file.

namespace nav::tools {

enum class PathKind : std::uint8_t { missing, file, folder };

/// Follows symbolic links. Anything but a folder that can be opened, such as a pipe, counts as a file.
PathKind path_kind(const std::filesystem::path& path);
std::filesystem::path absolute_path(const std::filesystem::path& path);
/// Tells whether both paths exist and lead to one file.
bool same_file(const std::filesystem::path& one, const std::filesystem::path& other);

Bytes read_file(const std::filesystem::path& path);
/// Writes a file in place, so that its folder's time changes only when it is new. Readers may see it half written.
void overwrite_file(const std::filesystem::path& path, ByteView bytes);
/// Makes a folder and those above it, unless they exist.
void make_folders(const std::filesystem::path& folder);
/// Does nothing to a symbolic link, a device or a file that cannot be removed.
void remove_if_ordinary_file(const std::filesystem::path& path);

// The rest are defined in a file for each system, such as posix.cpp.

/// Returns the file of the running program, if the system can tell.
std::optional<std::filesystem::path> own_program_path();
bool standard_error_is_terminal();
/// Has the allocator hand back large blocks as soon as they are freed. Call it before any thread starts.
void keep_little_freed_memory();
/// Under a cap on address space, keeps the allocator from reserving it for threads. Call it before any thread starts.
void spare_capped_address_space();

}  // namespace nav::tools
