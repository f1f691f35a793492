#include <algorithm>
#include <cstddef>
#include <cstring>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "platform/windows/win32.h"

// Windows refuses to replace or remove a file that is mapped, and in older versions one that is open. It does let such
// a file be renamed. So the file is set aside under a temporary name, and its readers keep their bytes.

namespace nav::detail {
namespace {

constexpr DWORD retry_milliseconds = 20;
/// Most readers, virus scanners and indexers among them, let go within this many retries.
constexpr int brief_retries = 10;
constexpr int most_retries = 150;

bool may_be_in_use(DWORD error) {
    return error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION || error == ERROR_USER_MAPPED_FILE;
}

bool move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
    const std::wstring source = extended_path(from);
    const std::wstring target = extended_path(to);
    return ::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

/// Renames over an open file in one step, which NTFS can do from Windows 10 on.
bool move_as_posix_does(const std::filesystem::path& from, const std::filesystem::path& to) {
    // MinGW's headers lack the names of these: FileRenameInfoEx, and the flags for replacing, for POSIX's semantics and
    // for ignoring the read-only attribute.
    const auto rename_class = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD flags = 0x1 | 0x2 | 0x40;
    const std::wstring target = extended_path(to);
    const std::size_t name_bytes = target.size() * sizeof(wchar_t);
    std::vector<FILE_RENAME_INFO> room(2 + name_bytes / sizeof(FILE_RENAME_INFO));
    std::memcpy(room.data(), &flags, sizeof flags);
    room.front().FileNameLength = static_cast<DWORD>(name_bytes);
    std::memcpy(reinterpret_cast<std::byte*>(room.data()) + offsetof(FILE_RENAME_INFO, FileName), target.data(),
                name_bytes);
    const Win32Handle file = open_handle(from, DELETE);
    return file && ::SetFileInformationByHandle(file.get(), rename_class, room.data(),
                                                static_cast<DWORD>(std::span(room).size_bytes())) != 0;
}

/// Has a file removed once its last reader lets go. If that fails, the next bake removes it, by its temporary name.
void remove_temporary(const std::filesystem::path& path) {
    // Version control makes files read-only, and Windows does not remove those.
    ::SetFileAttributesW(extended_path(path).c_str(), FILE_ATTRIBUTE_NORMAL);
    open_handle(path, DELETE, share_all, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
}

/// Returns `ERROR_SUCCESS`, or the cause of the failure.
DWORD move_over_file_in_use(const std::filesystem::path& from, const std::filesystem::path& to) {
    const std::filesystem::path aside = temporary_beside(to);
    if (!move_file(to, aside)) return ::GetLastError();
    if (move_file(from, to)) {
        remove_temporary(aside);
        return ERROR_SUCCESS;
    }
    const DWORD error = ::GetLastError();
    move_file(aside, to);
    return error;
}

void write_new_file(const std::filesystem::path& path, ByteView bytes, const std::filesystem::path& name) {
    const Win32Handle file = open_handle(path, GENERIC_WRITE, share_all, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    if (!file) fail_with_win32(name, "write");
    while (!bytes.empty()) {
        const auto wanted = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 24));
        DWORD count = 0;
        if (::WriteFile(file.get(), bytes.data(), wanted, &count, nullptr) == 0) fail_with_win32(name, "write");
        bytes = bytes.subspan(count);
    }
    if (::FlushFileBuffers(file.get()) == 0) fail_with_win32(name, "write");
}

void rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    for (int retries = 0; !move_file(from, to); ++retries) {
        DWORD error = ::GetLastError();
        if (!may_be_in_use(error) || path_kind(to) == PathKind::folder) fail_with_win32(to, "write", error);
        if (move_as_posix_does(from, to)) return;
        // Setting the file aside takes two steps, so its reader first gets some time to let go.
        if (retries >= brief_retries) error = move_over_file_in_use(from, to);
        if (error == ERROR_SUCCESS) return;
        if (retries == most_retries) fail_with_win32(to, "write", error);
        ::Sleep(retry_milliseconds);
    }
}

}  // namespace

void make_folders(const std::filesystem::path& folder) {
    if (path_kind(folder) == PathKind::folder) return;
    if (folder.has_relative_path() && folder.has_parent_path()) make_folders(folder.parent_path());
    if (::CreateDirectoryW(extended_path(folder).c_str(), nullptr) != 0) return;
    const DWORD error = ::GetLastError();
    if (path_kind(folder) != PathKind::folder) fail_with_win32(folder, "make the folder", error);
}

void remove_file(const std::filesystem::path& path) {
    if (target_of_temporary(utf8_of(path.filename()))) return remove_temporary(path);
    // A file that is removed while it is open would keep its name, which a later bake may need.
    const std::filesystem::path aside = temporary_beside(path);
    for (int retries = 0; !move_file(path, aside); ++retries) {
        const DWORD error = ::GetLastError();
        if (means_missing(error)) return;
        if (!may_be_in_use(error) || retries == brief_retries) fail_with_win32(path, "remove", error);
        ::Sleep(retry_milliseconds);
    }
    remove_temporary(aside);
}

void remove_folder_if_empty(const std::filesystem::path& folder) noexcept {
    static_cast<void>(guarded([&] { ::RemoveDirectoryW(extended_path(folder).c_str()); }));
}

void replace_file(const std::filesystem::path& path, ByteView bytes) {
    const std::filesystem::path temporary = temporary_beside(path);
    try {
        write_new_file(temporary, bytes, path);
        rename_over(temporary, path);
    } catch (const Failure&) {
        remove_temporary(temporary);
        throw;
    }
}

// Each rename is written through, so nothing is left to do.
void sync_folder(const std::filesystem::path& /*folder*/) {}

}  // namespace nav::detail
