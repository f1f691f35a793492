#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "base/bytes.h"

// The library reaches the file system only through this header. Failures throw `Failure`, naming the file.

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

/// Follows symbolic links. Anything but a folder that can be opened, such as a pipe, counts as a file.
PathKind path_kind(const std::filesystem::path& path);

/// A stamp changes when a file is written or replaced, or a folder's names change. It says nothing of the contents.
struct FileStamp {
    std::uint64_t identity = 0;  ///< No two files of one file system have the same identity at one time.
    std::uint64_t bytes = 0;
    std::int64_t changed_nanoseconds = 0;

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Follows symbolic links. The stamp is all zero for a path that is missing or cannot be reached.
FileStamp stamp_of(const std::filesystem::path& path);

/// Returns the absolute path, with symbolic links followed. The file or folder must exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Tells whether the path leads to a device, a pipe or the like, whose reading may never end.
bool is_special_file(const std::filesystem::path& path);

/// Makes a folder and those above it, unless they exist.
void make_folders(const std::filesystem::path& folder);

/// Returns the names in a folder, sorted.
std::vector<std::string> list_folder(const std::filesystem::path& folder);

/// A file that is already gone is no failure.
void remove_file(const std::filesystem::path& path);

/// Does nothing to a folder that holds anything or cannot be removed.
void remove_folder_if_empty(const std::filesystem::path& folder) noexcept;

/// Writes a temporary file beside `path`, flushes it to the disk and renames it, so that `path` always holds all of
/// its old bytes or all of the new. Only a killed process leaves the temporary file behind. Where Windows cannot rename
/// over a file that a reader keeps open, `path` is missing for a moment.
void replace_file(const std::filesystem::path& path, ByteView bytes);

/// Returns a new name for the temporary file that `replace_file` renames to `path`.
std::filesystem::path temporary_beside(const std::filesystem::path& path);

/// If `name` came from `temporary_beside`, returns the name of the file that it was to replace.
std::optional<std::string_view> target_of_temporary(std::string_view name);

/// Makes the renames so far survive a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

enum class LockMode : std::uint8_t { shared, exclusive };

/// Takes an advisory lock on a folder, held until the result is dropped or the process ends. When another holder
/// blocks it, it calls `on_wait` and waits. The result is null where the file system has no locks.
[[nodiscard]] std::shared_ptr<const void> lock_folder(const std::filesystem::path& folder, LockMode mode,
                                                      const std::function<void()>& on_wait = {});

/// Throws "path: cannot `action`: cause", with the `ErrorCode` that fits the system's error.
[[noreturn]] void fail_on_file(const std::filesystem::path& path, std::string_view action, std::error_code error);

}  // namespace nav::detail
