#include "core/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/failure.h"

namespace nav::detail {
namespace {

[[noreturn]] void fail_with_errno(const std::filesystem::path& path, std::string_view action) {
    const int code = errno;
    fail("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code));
}

class OpenFile {
public:
    OpenFile(const std::filesystem::path& path, int flags)
        : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
        if (descriptor_ < 0) fail_with_errno(path, "open");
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
    if (S_ISDIR(status.st_mode)) fail("{}: is a folder, not a file", path.string());
    return static_cast<std::size_t>(status.st_size);
}

}  // namespace

Bytes read_file(const std::filesystem::path& path) {
    const OpenFile file(path, O_RDONLY);
    // The size is only a hint: pipes have none. The extra byte lets the first short read show the end.
    Bytes bytes(size_of(file, path) + 1);
    std::size_t filled = 0;
    while (true) {
        if (filled == bytes.size()) bytes.resize(2 * filled + 4096);
        const ssize_t count = ::read(file.descriptor(), bytes.data() + filled, bytes.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_with_errno(path, "read");
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    bytes.resize(filled);
    return bytes;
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

}  // namespace nav::detail
