#include "platform/files.h"
#include "platform/windows/win32.h"

// Windows cannot lock a folder. The lock is a file in it, and the modes in which that is opened keep the holders apart.
// Those modes also hold on network shares, and end with the process.

namespace nav::detail {
namespace {

/// The last holder removes the file. While another has it open, that fails and does no harm.
class HeldLock {
public:
    HeldLock(Win32Handle handle, std::wstring name) : handle_(std::move(handle)), name_(std::move(name)) {}
    HeldLock(const HeldLock&) = delete;
    HeldLock& operator=(const HeldLock&) = delete;
    ~HeldLock() {
        handle_.reset();
        ::DeleteFileW(name_.c_str());
    }

private:
    Win32Handle handle_;
    std::wstring name_;
};

}  // namespace

bool lock_is_a_file_in_folder() {
    return true;
}

std::shared_ptr<const void> lock_folder(const std::filesystem::path& folder, LockMode mode,
                                        const std::function<void()>& on_wait) {
    constexpr DWORD poll_milliseconds = 20;
    // Access is denied for a moment while the last holder removes the file, and for ever in a read-only folder.
    constexpr int most_denials = 10;
    const std::filesystem::path file = folder / ".navbake-lock";
    const DWORD sharing = mode == LockMode::shared ? FILE_SHARE_READ : 0;
    // A sole holder's file goes even when its process is ended, as by Ctrl+C.
    const DWORD flags = mode == LockMode::shared ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_DELETE_ON_CLOSE;
    bool waiting = false;
    for (int denials = 0; denials < most_denials; ::Sleep(poll_milliseconds)) {
        if (Win32Handle handle = open_handle(file, GENERIC_READ, sharing, OPEN_ALWAYS, flags)) {
            return std::make_shared<const HeldLock>(std::move(handle), extended_path(file));
        }
        const bool is_held = ::GetLastError() == ERROR_SHARING_VIOLATION;
        denials = is_held ? 0 : denials + 1;
        if (is_held && !waiting && on_wait) on_wait();
        waiting = waiting || is_held;
    }
    return nullptr;
}

}  // namespace nav::detail
