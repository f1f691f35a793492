#include "common/platform/files.h"

#include <cerrno>
#include <memory>
#include <random>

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

bool holds(const std::filesystem::path& path, std::string_view contents) {
    const OpenStream file(open_stream(path, "r+b"));
    const auto comes_next = [&](char c) { return std::getc(file.get()) == static_cast<unsigned char>(c); };
    return file && std::ranges::all_of(contents, comes_next) && std::getc(file.get()) == EOF;
}

/// Returns false, with nothing changed, if the folder takes no new file or the file cannot be renamed over.
bool replace_by_renaming(const std::filesystem::path& path, std::string_view contents) {
    const std::filesystem::path temporary =
        file_in(path.parent_path(), fmt::format(".nav-{:08x}.tmp", std::random_device()()));
    OpenStream file(open_stream(temporary, "wb"));
    if (!file && (errno == EACCES || errno == EROFS)) return false;
    const Result<bool> renamed = guarded([&] {
        if (!file || !write_stream(file.get(), contents) || !flush_to_disk(file.get())) fail_on_stream(path, "write");
        file.reset();
        return rename_over(temporary, path);
    });
    file.reset();
    remove_if_ordinary_file(temporary);
    return unwrap(renamed);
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

void refuse_baked_file(const std::filesystem::path& path) {
    const std::string extension = extension_of(replaceable_file(path).value_or(path));
    if (extension == ".navindex" || extension == ".navchunk" || extension == ".navcollision") {
        fail("{}: is the name of a part of a baked world; name another file", utf8_of(path));
    }
}

void write_output_file(const std::filesystem::path& path, std::string_view contents) {
    refuse_baked_file(path);
    const std::optional<std::filesystem::path> target = replaceable_file(path);
    // Build tools compare the file's time with its folder's, which a rename changes.
    if (target && (holds(*target, contents) || replace_by_renaming(*target, contents))) return touch_file(*target);
    OpenStream file(open_stream(path, "wb"));
    if (!file || !write_stream(file.get(), contents) || std::fclose(file.release()) != 0) fail_on_stream(path, "write");
}

}  // namespace nav::tools
