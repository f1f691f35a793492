#include "platform/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <random>
#include <system_error>

#include "base/failure.h"
#include "platform/paths.h"
#include "platform/process_memory.h"

namespace nav::detail {
namespace {

[[noreturn]] void fail_with_errno(const std::filesystem::path& path, std::string_view action) {
    const int code = errno;
    fail(code == ENOENT ? ErrorCode::file_missing : ErrorCode::io, "{}: cannot {}: {}", utf8_of(path), action,
         std::generic_category().message(code));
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

/// Fills less than all of `room` only at the end of the file.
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

// A temporary file is named ".TARGET.RANDOM.tmp", so that processes on several machines can share a folder.
constexpr std::string_view temporary_suffix = ".tmp";
constexpr std::size_t temporary_digits = 8;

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
    // Unlike the time of modification, no copying tool can set this one back.
    const timespec changed = status.st_ctim;
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size),
            changed.tv_sec * 1'000'000'000 + changed.tv_nsec};
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path whole = std::filesystem::absolute(path.empty() ? "." : path, error);
    if (error) fail(ErrorCode::io, "{}: cannot find the working folder: {}", utf8_of(path), error.message());
    return whole;
}

std::filesystem::path real_path(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path real = std::filesystem::canonical(path.empty() ? "." : path, error);
    if (error) fail(ErrorCode::io, "{}: cannot open: {}", utf8_of(path), error.message());
    return real;
}

bool same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
    std::error_code absent;
    return std::filesystem::equivalent(one, other, absent);
}

bool is_special_file(const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::is_other(path, absent);
}

std::optional<std::filesystem::path> own_program_path() {
    std::error_code error;
    std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
    if (error) return std::nullopt;
    return path;
}

void make_folders(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) fail(ErrorCode::io, "{}: cannot make the folder: {}", utf8_of(folder), error.message());
}

std::vector<std::string> list_folder(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        names.push_back(utf8_of(entry->path().filename()));
    }
    if (error) fail(ErrorCode::io, "{}: cannot list the folder: {}", utf8_of(folder), error.message());
    std::sort(names.begin(), names.end());
    return names;
}

void remove_file(const std::filesystem::path& path) {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail_with_errno(path, "remove");
}

void remove_if_ordinary_file(const std::filesystem::path& path) noexcept {
    struct stat status {};
    if (::lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) ::unlink(path.c_str());
}

void remove_folder_if_empty(const std::filesystem::path& folder) noexcept {
    ::rmdir(folder.c_str());
}

void overwrite_file(const std::filesystem::path& path, ByteView bytes) {
    write_and_flush(OpenFile(path, O_WRONLY | O_CREAT | O_TRUNC, path, "write"), bytes, path);
}

void replace_file(const std::filesystem::path& path, ByteView bytes) {
    const std::filesystem::path temporary =
        file_in(path.parent_path(), fmt::format(".{}.{:0{}x}{}", utf8_of(path.filename()), std::random_device()(),
                                                temporary_digits, temporary_suffix));
    const OpenFile file(temporary, O_WRONLY | O_CREAT | O_EXCL, path, "write");
    try {
        write_and_flush(file, bytes, path);
        if (::rename(temporary.c_str(), path.c_str()) != 0) fail_with_errno(path, "write");
    } catch (const Failure&) {
        ::unlink(temporary.c_str());
        throw;
    }
}

std::optional<std::string_view> target_of_temporary(std::string_view name) {
    constexpr std::size_t tail = 1 + temporary_digits + temporary_suffix.size();
    if (name.size() <= 1 + tail || !name.starts_with('.') || !name.ends_with(temporary_suffix)) return std::nullopt;
    const std::size_t dot = name.size() - tail;
    if (name[dot] != '.' || name.find_first_not_of("0123456789abcdef", dot + 1) != dot + 1 + temporary_digits) {
        return std::nullopt;
    }
    return name.substr(1, dot - 1);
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

std::uint64_t usable_memory() {
    std::uint64_t bytes = UINT64_MAX;
    if (const long pages = ::sysconf(_SC_PHYS_PAGES); pages > 0) {
        bytes = static_cast<std::uint64_t>(pages) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
    }
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit{};
        if (::getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
    }
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        const Result<Bytes> read = guarded([&] { return read_file(path_from_utf8(file)); });
        const std::string_view text = read ? as_text(*read) : "";
        std::uint64_t limit = UINT64_MAX;
        std::from_chars(text.data(), text.data() + text.size(), limit);
        bytes = std::min(bytes, limit);
    }
    return bytes;
}

void return_freed_memory() {
#if defined(__GLIBC__)
    ::malloc_trim(0);
#endif
}

void keep_little_freed_memory() {
#if defined(__GLIBC__)
    // Left alone, the two thresholds rise with each large block that is freed, to 32 and 64 MiB for every thread.
    ::mallopt(M_MMAP_THRESHOLD, 512 << 10);
    ::mallopt(M_TRIM_THRESHOLD, 512 << 10);
#endif
}

void spare_capped_address_space() {
#if defined(__GLIBC__)
    // Each further arena reserves 64 MiB.
    rlimit limit{};
    if (::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) ::mallopt(M_ARENA_MAX, 1);
#endif
}

bool standard_error_is_terminal() {
    return ::isatty(STDERR_FILENO) == 1;
}

}  // namespace nav::detail
