#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

// The C and C++ libraries stop at paths of 260 characters, so the files of this folder call Windows itself.

namespace nav::detail {

struct CloseWin32Handle {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Win32Handle = std::unique_ptr<void, CloseWin32Handle>;

/// With this mode, an open file may still be written, renamed and removed by others, as on POSIX systems.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Returns the absolute path in the form that has no limit on its length.
std::wstring extended_path(const std::filesystem::path& path);

/// Opens a file or a folder. The result is null on failure, and `GetLastError` then tells the cause.
Win32Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing = share_all,
                        DWORD disposition = OPEN_EXISTING, DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

/// Tells whether an error means that nothing has that name.
bool means_missing(DWORD error);

/// Throws like `fail_on_file`, with the words that other systems use for the cause where there are any.
[[noreturn]] void fail_with_win32(const std::filesystem::path& path, std::string_view action,
                                  DWORD error = ::GetLastError());

}  // namespace nav::detail
