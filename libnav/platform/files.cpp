#include "platform/files.h"

#include <random>

#include "base/failure.h"
#include "platform/input_file.h"
#include "platform/paths.h"

// These calls are standard C++. The rest are in a folder for each system.

namespace nav::detail {
namespace {

// A temporary file is named ".TARGET.RANDOM.tmp", so that processes on several machines can share a folder.
constexpr std::string_view temporary_suffix = ".tmp";
constexpr std::size_t temporary_digits = 8;

/// Returns the number of bytes read, which is less than all of `room` only at the end of the file.
std::size_t read_into(const InputFile& file, std::span<std::byte> room) {
    std::size_t filled = 0;
    while (filled < room.size()) {
        const std::size_t count = file.read_some(room.subspan(filled));
        if (count == 0) break;
        filled += count;
    }
    return filled;
}

}  // namespace

void fail_on_file(const std::filesystem::path& path, std::string_view action, std::error_code error) {
    const ErrorCode code = error == std::errc::no_such_file_or_directory ? ErrorCode::file_missing : ErrorCode::io;
    fail(code, "{}: cannot {}: {}", utf8_of(path), action, error.message());
}

Bytes read_file(const std::filesystem::path& path) {
    const InputFile file(path);
    // The size is only a hint: pipes have none. The extra byte lets the first short read show the end.
    Bytes bytes(file.size() + 1);
    std::size_t filled = read_into(file, bytes);
    while (filled == bytes.size()) {
        bytes.resize(2 * filled + 4096);
        filled += read_into(file, std::span(bytes).subspan(filled));
    }
    bytes.resize(filled);
    return bytes;
}

void read_blocks(const std::filesystem::path& path, std::size_t block_bytes,
                 const std::function<void(ByteView)>& take) {
    const InputFile file(path);
    static_cast<void>(file.size());  // Refuses a folder.
    Bytes block(block_bytes);
    for (std::size_t filled = block_bytes; filled == block_bytes;) {
        filled = read_into(file, block);
        take(ByteView(block).first(filled));
    }
}

std::filesystem::path temporary_beside(const std::filesystem::path& path) {
    return file_in(path.parent_path(), fmt::format(".{}.{:0{}x}{}", utf8_of(path.filename()), std::random_device()(),
                                                   temporary_digits, temporary_suffix));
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

}  // namespace nav::detail
