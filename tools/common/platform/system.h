#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/input/text.h"

// The programs reach the operating system only through this header, which each system's folder implements.
// Failures throw `Failure`, naming the file.

namespace nav::tools {

enum class PathKind : std::uint8_t { missing, file, folder };

/// Follows symbolic links. Anything but a folder that can be opened, such as a pipe, counts as a file.
PathKind path_kind(const std::filesystem::path& path);
std::filesystem::path absolute_path(const std::filesystem::path& path);
/// Tells whether both paths exist and lead to one file.
bool same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// Works like `std::fopen`, for a path of any length and in any script.
std::FILE* open_stream(const std::filesystem::path& path, const char* mode);
/// Returns the file that writing to `path` would reach, through any symbolic links; it need not exist. Returns nothing
/// for a device, a pipe or the like, which cannot be replaced.
std::optional<std::filesystem::path> replaceable_file(const std::filesystem::path& path);

/// Makes what was written to a stream survive a power cut. A failure returns false and sets `errno`.
bool flush_to_disk(std::FILE* stream);

/// Renames a file over another, whose permissions it takes. Returns false if the other can only be written in place.
bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to);

/// Sets a file's time to now, if it can.
void touch_file(const std::filesystem::path& path);

/// Makes a folder and those above it, unless they exist.
void make_folders(const std::filesystem::path& folder);
/// Does nothing to a symbolic link, a device or a file that cannot be removed.
void remove_if_ordinary_file(const std::filesystem::path& path);

/// Makes the standard streams pass bytes unchanged, and returns the arguments after the program's name, in UTF-8.
std::vector<std::string> start_program(int argc, const char* const* argv);
/// Quotes a word so that a command that Ninja runs gets it unchanged.
std::string command_word(std::string_view word);
/// Writes UTF-8, which a console shows as the characters that it stands for. A failure returns false and sets `errno`.
bool write_stream(std::FILE* stream, std::string_view text);
/// Works like `std::getc`. What is typed at a console comes as UTF-8.
int read_stream(std::FILE* stream);

/// Returns the file of the running program, if the system can tell.
std::optional<std::filesystem::path> own_program_path();
bool standard_error_is_terminal();
/// Has the allocator hand back large blocks as soon as they are freed. Call it before any thread starts.
void keep_little_freed_memory();
/// Under a cap on address space, keeps the allocator from reserving it for threads. Call it before any thread starts.
void spare_capped_address_space();

}  // namespace nav::tools
