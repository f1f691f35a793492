#include <fmt/format.h>

#include <utility>

#include "platform/files.h"
#include "platform/paths.h"
#include "platform/windows/win32.h"

// Windows cannot lock a folder, and a lock file would change the folder's time, which build systems watch. So each kind
// of holder keeps open an event that is named after the folder. An event exists only while some process has it open. A
// holder first makes its own and then looks for the other kind's, so two that conflict never both go ahead.

namespace nav::detail {
namespace {

/// Another user's event cannot be opened, but exists.
bool event_exists(const std::filesystem::path& name) {
    return Win32Handle(::OpenEventW(SYNCHRONIZE, FALSE, name.c_str())) || ::GetLastError() == ERROR_ACCESS_DENIED;
}

}  // namespace

std::shared_ptr<const void> lock_folder(const std::filesystem::path& folder, LockMode mode,
                                        const std::function<void()>& on_wait) {
    BY_HANDLE_FILE_INFORMATION about{};
    if (const Win32Handle opened = open_handle(folder, FILE_READ_ATTRIBUTES);
        !opened || ::GetFileInformationByHandle(opened.get(), &about) == 0) {
        fail_with_win32(folder, "lock");
    }
    const auto name_for = [&](std::string_view holders) {
        return path_from_utf8(fmt::format("Global\\libnav-{:x}-{:x}-{:x}-{}", about.dwVolumeSerialNumber,
                                          about.nFileIndexHigh, about.nFileIndexLow, holders));
    };
    const std::filesystem::path shared = name_for("shared");
    const std::filesystem::path exclusive = name_for("exclusive");
    bool waiting = false;
    const auto wait = [&] {
        if (!std::exchange(waiting, true) && on_wait) on_wait();
        ::Sleep(20);
    };

    for (;; wait()) {
        Win32Handle own(::CreateEventW(nullptr, TRUE, FALSE, (mode == LockMode::shared ? shared : exclusive).c_str()));
        const DWORD error = ::GetLastError();
        if (!own && error != ERROR_ACCESS_DENIED) fail_with_win32(folder, "lock", error);
        if (!own || (mode == LockMode::shared ? event_exists(exclusive) : error == ERROR_ALREADY_EXISTS)) continue;
        while (mode == LockMode::exclusive && event_exists(shared)) wait();
        return std::shared_ptr<void>(std::move(own));
    }
}

}  // namespace nav::detail
