#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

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

std::size_t size_of(const OpenFile& file, const std::filesystem::path& path) {
    struct stat status {};
    if (::fstat(file.descriptor(), &status) != 0) fail_with_errno(path, "read");
    if (S_ISDIR(status.st_mode)) fail(ErrorCode::io, "{}: is a folder, not a file", utf8_of(path));
    return static_cast<std::size_t>(status.st_size);
}

/// Returns the number of bytes read, which is less than all of `room` only at the end of the file.
std::size_t read_into(const OpenFile& file, std::span<std::byte> room, const std::filesystem::path& path) {
    std::size_t filled = 0;
    while (filled < room.size()) {
        const ssize_t count = ::read(file.descriptor(), room.data() + filled, room.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_with_errno(path, "read");
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
}

void write_and_flush(const OpenFile& file, ByteView bytes, const std::filesystem::path& name) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file.descriptor(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) fail_with_errno(name, "write");
        if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    // A network file system may report a full disk only now.
    if (::fsync(file.descriptor()) != 0 && errno != EINVAL && errno != ENOTSUP) fail_with_errno(name, "write");
}

}  // namespace

Bytes read_file(const std::filesystem::path& path) {
    const OpenFile file(path, O_RDONLY);
    // The size is only a hint: pipes have none. The extra byte lets the first short read show the end.
    Bytes bytes(size_of(file, path) + 1);
    std::size_t filled = read_into(file, bytes, path);
    while (filled == bytes.size()) {
        bytes.resize(2 * filled + 4096);
        filled += read_into(file, std::span(bytes).subspan(filled), path);
    }
    bytes.resize(filled);
    return bytes;
}

void read_blocks(const std::filesystem::path& path, std::size_t block_bytes,
                 const std::function<void(ByteView)>& take) {
    const OpenFile file(path, O_RDONLY);
    size_of(file, path);  // Refuses a folder.
    Bytes block(block_bytes);
    for (std::size_t filled = block_bytes; filled == block_bytes;) {
        filled = read_into(file, block, path);
        take(ByteView(block).first(filled));
    }
}

SharedBytes map_file(const std::filesystem::path& path) {
    const OpenFile file(path, O_RDONLY);
    const std::size_t size = size_of(file, path);
    if (size == 0) return {};
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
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
    const timespec changed = status.st_ctim;
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size),
            changed.tv_sec * 1'000'000'000 + changed.tv_nsec};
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
