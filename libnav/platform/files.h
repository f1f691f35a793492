#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

// Every operating-system call of the project is behind this header. Failures throw `Failure`, naming the file.

namespace nav::detail {

Bytes read_file(const std::filesystem::path& path);

/// Passes a file to `take` in blocks of `block_bytes`, of which only the last is shorter. Unlike a mapping, it is safe
/// on a file that is being rewritten.
void read_blocks(const std::filesystem::path& path, std::size_t block_bytes, const std::function<void(ByteView)>& take);

/// Read-only bytes that live as long as any copy of `owner`.
struct SharedBytes {
    ByteView view;
    std::shared_ptr<const void> owner;
};

/// Maps a file, so that only the parts that are used get read. It stays readable when it is deleted or renamed over,
/// but must not be rewritten in place.
SharedBytes map_file(const std::filesystem::path& path);

enum class PathKind : std::uint8_t { missing, file, folder };

/// Follows links. Anything else that can be opened, such as a pipe, counts as a file.
PathKind path_kind(const std::filesystem::path& path);

/// Changes when a file is written or replaced, or a folder's names change. It says nothing of the contents.
struct FileStamp {
    std::uint64_t identity = 0;  ///< Differs between the files that a file system holds at one time.
    std::uint64_t bytes = 0;
    std::int64_t changed_nanoseconds = 0;

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Follows links. All zero for what is missing or out of reach.
FileStamp stamp_of(const std::filesystem::path& path);

std::filesystem::path absolute_path(const std::filesystem::path& path);

/// Absolute, with links followed. The file or folder must exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether both exist and are one file, under whatever names.
bool same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// Whether it is a device, a pipe or the like, whose reading may never end. Follows links.
bool is_special_file(const std::filesystem::path& path);

/// The file of the running program, where the system tells.
std::optional<std::filesystem::path> own_program_path();

/// Makes a folder and those above it, unless they exist.
void make_folders(const std::filesystem::path& folder);

/// The names in a folder, sorted.
std::vector<std::string> list_folder(const std::filesystem::path& folder);

/// A file that is already gone is no failure.
void remove_file(const std::filesystem::path& path);

/// Does nothing to a link, a device or what cannot be removed.
void remove_if_ordinary_file(const std::filesystem::path& path) noexcept;

/// Does nothing to a folder that holds anything or cannot be removed.
void remove_folder_if_empty(const std::filesystem::path& folder) noexcept;

/// Writes a file in place, so that its folder's time changes only when it is new. Readers may see it half written.
void overwrite_file(const std::filesystem::path& path, ByteView bytes);

/// Writes a temporary file beside `path`, flushes it to the disk and renames it, so that `path` always holds all of
/// its old bytes or all of the new. Only a killed process leaves the temporary file behind.
void replace_file(const std::filesystem::path& path, ByteView bytes);

/// When `name` is that of one of `replace_file`'s temporary files, the name that it was to get.
std::optional<std::string_view> target_of_temporary(std::string_view name);

/// Makes the renames so far survive a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

enum class LockMode : std::uint8_t { shared, exclusive };

/// Takes an advisory lock on a folder, held until the result is dropped or the process ends. When another holder is
/// in the way, it calls `on_wait` and waits. The result is null where the file system has no locks.
[[nodiscard]] std::shared_ptr<const void> lock_folder(const std::filesystem::path& folder, LockMode mode,
                                                      const std::function<void()>& on_wait = {});

bool standard_error_is_terminal();

}  // namespace nav::detail
