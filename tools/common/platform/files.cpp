#include "common/platform/files.h"

#include <cerrno>
#include <memory>

#include "common/failure.h"

namespace nav::tools {
namespace {

struct CloseStream {
    void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};
using OpenStream = std::unique_ptr<std::FILE, CloseStream>;

[[noreturn]] void fail_on_stream(const std::filesystem::path& path, std::string_view action) {
    const int error = errno;
    fail("{}: cannot {}: {}", utf8_of(path), action, std::generic_category().message(error));
}

}  // namespace

Bytes read_file(const std::filesystem::path& path) {
    const OpenStream file(open_stream(path, "rb"));
    if (!file) fail_on_stream(path, "read");
    Bytes bytes;
    for (int byte = std::getc(file.get()); byte != EOF; byte = std::getc(file.get())) {
        bytes.push_back(static_cast<std::byte>(byte));
    }
    if (std::ferror(file.get()) != 0) fail_on_stream(path, "read");
    return bytes;
}

void overwrite_file(const std::filesystem::path& path, ByteView bytes) {
    OpenStream file(open_stream(path, "wb"));
    if (!file || !write_stream(file.get(), as_text(bytes)) || std::fclose(file.release()) != 0) {
        fail_on_stream(path, "write");
    }
}

}  // namespace nav::tools
