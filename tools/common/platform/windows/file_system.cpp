#include <io.h>
#include <tuple>

#include "common/failure.h"
#include "common/platform/files.h"
#include "common/platform/windows/win32.h"

// `std::filesystem` stops at paths of 260 characters, so these call Windows itself.

namespace nav::tools {
namespace {

/// Returns the absolute path in the form that has no limit on its length.
std::wstring unlimited_path(const std::filesystem::path& path) {
    std::wstring full = absolute_path(path).native();
    if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

[[noreturn]] void fail_on_path(const std::filesystem::path& path, std::string_view action, DWORD error) {
    // Windows' own messages are in the user's code page, and not in UTF-8.
    const std::error_condition cause = std::system_category().default_error_condition(static_cast<int>(error));
    fail("{}: cannot {}: {}", utf8_of(path), action,
         cause.category() == std::generic_category() ? cause.message() : fmt::format("Windows error {}", error));
}

std::optional<std::tuple<DWORD, DWORD, DWORD>> file_identity(const std::filesystem::path& path) {
    HANDLE file = ::CreateFileW(unlimited_path(path).c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) return std::nullopt;
    BY_HANDLE_FILE_INFORMATION about{};
    const bool known = ::GetFileInformationByHandle(file, &about) != 0;
    ::CloseHandle(file);
    if (!known) return std::nullopt;
    return std::tuple(about.dwVolumeSerialNumber, about.nFileIndexHigh, about.nFileIndexLow);
}

}  // namespace

PathKind path_kind(const std::filesystem::path& path) {
    const DWORD attributes = ::GetFileAttributesW(unlimited_path(path).c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES) {
        return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::folder : PathKind::file;
    }
    if (const DWORD error = ::GetLastError(); error == ERROR_ACCESS_DENIED) fail_on_path(path, "open", error);
    return PathKind::missing;
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    std::wstring full(longest_path, L'\0');
    const DWORD size = ::GetFullPathNameW(path.empty() ? L"." : path.c_str(), longest_path, full.data(), nullptr);
    if (size == 0 || size >= longest_path) fail("{}: is not a valid path", utf8_of(path));
    return full.substr(0, size);
}

bool same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
    const auto identity = file_identity(one);
    return identity && identity == file_identity(other);
}

std::FILE* open_stream(const std::filesystem::path& path, const char* mode) {
    return ::_wfopen(unlimited_path(path).c_str(), widened(mode).c_str());
}

std::optional<std::filesystem::path> replaceable_file(const std::filesystem::path& path) {
    const std::wstring name = unlimited_path(path);
    const DWORD attributes = ::GetFileAttributesW(name.c_str());
    const bool is_special = attributes != INVALID_FILE_ATTRIBUTES &&
                            (attributes & (FILE_ATTRIBUTE_REPARSE_POINT | FILE_ATTRIBUTE_DIRECTORY)) != 0;
    if (is_special || name.starts_with(LR"(\\.\)")) return std::nullopt;
    return path;
}

bool flush_to_disk(std::FILE* stream) {
    return std::fflush(stream) == 0 && ::_commit(::_fileno(stream)) == 0;
}

bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (::MoveFileExW(unlimited_path(from).c_str(), unlimited_path(to).c_str(), MOVEFILE_REPLACE_EXISTING) != 0)
        return true;
    const DWORD error = ::GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) fail_on_path(to, "write", error);
    return false;
}

void touch_file(const std::filesystem::path& path) {
    HANDLE file =
        ::CreateFileW(unlimited_path(path).c_str(), FILE_WRITE_ATTRIBUTES,
                      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) return;
    FILETIME now{};
    ::GetSystemTimeAsFileTime(&now);
    ::SetFileTime(file, nullptr, nullptr, &now);
    ::CloseHandle(file);
}

void make_folders(const std::filesystem::path& folder) {
    if (path_kind(folder) == PathKind::folder) return;
    if (folder.has_relative_path() && folder.has_parent_path()) make_folders(folder.parent_path());
    if (::CreateDirectoryW(unlimited_path(folder).c_str(), nullptr) != 0) return;
    const DWORD error = ::GetLastError();
    if (path_kind(folder) != PathKind::folder) fail_on_path(folder, "make the folder", error);
}

void remove_if_ordinary_file(const std::filesystem::path& path) {
    const std::wstring name = unlimited_path(path);
    if ((::GetFileAttributesW(name.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) == 0) ::DeleteFileW(name.c_str());
}

}  // namespace nav::tools
