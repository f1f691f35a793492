#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/input_file.h"
#include "platform/paths.h"
#include "platform/posix/variants.h"

namespace nav::detail {
namespace {

/// macOS refuses to read or write 2 GiB in one call.
constexpr std::size_t largest_transfer = std::size_t{1} << 30;

[[noreturn]] void fail_with_errno(const std::filesystem::path& path, std::string_view action) {
    fail_on_file(path, action, {errno, std::generic_category()});
}

class OpenFile {
public:
    OpenFile(const std::filesystem::path& path, int flags) : OpenFile(path, flags, path, "open") {}
    OpenFile(const std::filesystem::path& path, int flags, const std::filesystem::path& name, std::string_view action)
        : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
        if (descriptor_ < 0) fail_with_errno(name, action);
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile() { ::close(descriptor_); }

    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

void write_and_flush(const OpenFile& file, ByteView bytes, const std::filesystem::path& name) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file.descriptor(), bytes.data(), std::min(bytes.size(), largest_transfer));
        if (count < 0 && errno != EINTR) fail_with_errno(name, "write");
        if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    // A network file system may report a full disk only now.
    if (::fsync(file.descriptor()) != 0 && errno != EINVAL && errno != ENOTSUP) fail_with_errno(name, "write");
}

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), handle_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (handle_ < 0) fail_with_errno(path_, "open");
}

InputFile::~InputFile() {
    ::close(static_cast<int>(handle_));
}

std::size_t InputFile::size() const {
    struct stat status {};
    if (::fstat(static_cast<int>(handle_), &status) != 0) fail_with_errno(path_, "read");
    if (S_ISDIR(status.st_mode)) fail(ErrorCode::io, "{}: is a folder, not a file", utf8_of(path_));
    return static_cast<std::size_t>(status.st_size);
}

std::size_t InputFile::read_some(std::span<std::byte> room) const {
    while (true) {
        const ssize_t count = ::read(static_cast<int>(handle_), room.data(), std::min(room.size(), largest_transfer));
        if (count >= 0) return static_cast<std::size_t>(count);
        if (errno != EINTR) fail_with_errno(path_, "read");
    }
}

SharedBytes map_file(const std::filesystem::path& path) {
    const InputFile file(path);
    const std::size_t size = file.size();
    if (size == 0) return {};
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, static_cast<int>(file.handle()), 0);
    if (address == MAP_FAILED) fail_with_errno(path, "map");
    return {{static_cast<const std::byte*>(address), size},
            std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); })};
}

PathKind path_kind(const std::filesystem::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0) return S_ISDIR(status.st_mode) ? PathKind::folder : PathKind::file;
    if (errno != ENOENT && errno != ENOTDIR) fail_with_errno(path, "open");
    return PathKind::missing;
}

FileStamp stamp_of(const std::filesystem::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {};
    // A copying tool can set back the time of modification, but not the time of the last status change.
    const timespec changed = status_change_time(status);
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size),
            changed.tv_sec * 1'000'000'000 + changed.tv_nsec};
}

std::filesystem::path real_path(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path real = std::filesystem::canonical(path.empty() ? "." : path, error);
    if (error) fail_on_file(path, "open", error);
    return real;
}

bool is_special_file(const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::is_other(path, absent);
}

void make_folders(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) fail_on_file(folder, "make the folder", error);
}

std::vector<std::string> list_folder(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        names.push_back(utf8_of(entry->path().filename()));
    }
    if (error) fail_on_file(folder, "list the folder", error);
    std::sort(names.begin(), names.end());
    return names;
}

void remove_file(const std::filesystem::path& path) {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail_with_errno(path, "remove");
}

void remove_folder_if_empty(const std::filesystem::path& folder) noexcept {
    ::rmdir(folder.c_str());
}

void replace_file(const std::filesystem::path& path, ByteView bytes) {
    const std::filesystem::path temporary = temporary_beside(path);
    const OpenFile file(temporary, O_WRONLY | O_CREAT | O_EXCL, path, "write");
    try {
        write_and_flush(file, bytes, path);
        if (::rename(temporary.c_str(), path.c_str()) != 0) fail_with_errno(path, "write");
    } catch (const Failure&) {
        ::unlink(temporary.c_str());
        throw;
    }
}

void sync_folder(const std::filesystem::path& folder) {
    const OpenFile file(folder, O_RDONLY | O_DIRECTORY);
    if (::fsync(file.descriptor()) != 0 && (errno == EIO || errno == ENOSPC)) fail_with_errno(folder, "write");
}

std::shared_ptr<const void> lock_folder(const std::filesystem::path& folder, LockMode mode,
                                        const std::function<void()>& on_wait) {
    auto file = std::make_shared<const OpenFile>(folder, O_RDONLY | O_DIRECTORY);
    const int operation = mode == LockMode::shared ? LOCK_SH : LOCK_EX;
    if (::flock(file->descriptor(), operation | LOCK_NB) == 0) return file;
    if (errno != EWOULDBLOCK) return nullptr;
    if (on_wait) on_wait();
    while (::flock(file->descriptor(), operation) != 0) {
        if (errno != EINTR) fail_with_errno(folder, "lock");
    }
    return file;
}

}  // namespace nav::detail
