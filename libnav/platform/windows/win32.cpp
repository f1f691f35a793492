#include "platform/windows/win32.h"

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {

std::wstring extended_path(const std::filesystem::path& path) {
    constexpr DWORD longest_path = 32768;
    std::wstring full(MAX_PATH, L'\0');
    DWORD size = ::GetFullPathNameW(path.c_str(), MAX_PATH, full.data(), nullptr);
    if (size >= MAX_PATH) {
        full.resize(longest_path);
        size = ::GetFullPathNameW(path.c_str(), longest_path, full.data(), nullptr);
    }
    // The call that is given such a path reports what is wrong with it.
    if (size == 0 || size >= longest_path) return path.native();
    full.resize(size);
    if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Win32Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD disposition,
                        DWORD flags) {
    const std::wstring name = extended_path(path);
    HANDLE handle = ::CreateFileW(name.c_str(), access, sharing, nullptr, disposition, flags, nullptr);
    return Win32Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

bool means_missing(DWORD error) {
    // A glob is no valid name.
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND || error == ERROR_INVALID_NAME ||
           error == ERROR_DIRECTORY || error == ERROR_INVALID_DRIVE || error == ERROR_BAD_NETPATH ||
           error == ERROR_BAD_NET_NAME || error == ERROR_DELETE_PENDING;
}

void fail_with_win32(const std::filesystem::path& path, std::string_view action, DWORD error) {
    if (error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION) {
        fail(ErrorCode::io, "{}: cannot {}: another program has it open", utf8_of(path), action);
    }
    if (error == ERROR_INVALID_NAME && action != "open") {
        fail(ErrorCode::io, "{}: cannot {}: Windows does not allow that name", utf8_of(path), action);
    }
    if (means_missing(error)) fail_on_file(path, action, std::make_error_code(std::errc::no_such_file_or_directory));
    // Windows' own messages are in the user's code page, and not in UTF-8.
    const std::error_condition cause = std::system_category().default_error_condition(static_cast<int>(error));
    if (cause.category() == std::generic_category()) fail_on_file(path, action, {cause.value(), cause.category()});
    fail(ErrorCode::io, "{}: cannot {}: Windows error {}", utf8_of(path), action, error);
}

}  // namespace nav::detail
