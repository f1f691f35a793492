#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include "common/failure.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

void check_call(const std::filesystem::path& path, std::string_view action, std::error_code error) {
    if (error) fail("{}: cannot {}: {}", utf8_of(path), action, error.message());
}

}  // namespace

PathKind path_kind(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_type type = std::filesystem::status(path, error).type();
    if (type == std::filesystem::file_type::not_found) return PathKind::missing;
    check_call(path, "open", error);
    return type == std::filesystem::file_type::directory ? PathKind::folder : PathKind::file;
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path whole = std::filesystem::absolute(path.empty() ? "." : path, error);
    check_call(path, "find the working folder", error);
    return whole;
}

bool same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
    std::error_code absent;
    return std::filesystem::equivalent(one, other, absent);
}

std::FILE* open_stream(const std::filesystem::path& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

std::optional<std::filesystem::path> replaceable_file(const std::filesystem::path& path) {
    constexpr int most_links = 40;
    std::error_code error;
    std::filesystem::path file = path;
    for (int links = 0; links < most_links; ++links) {
        // These folders stand for streams that are open already, such as a redirected standard output.
        const std::string folder = utf8_of(std::filesystem::canonical(absolute_path(file).parent_path(), error));
        if (folder.starts_with("/proc/") || folder == "/dev/fd") return std::nullopt;
        const std::filesystem::file_status status = std::filesystem::symlink_status(file, error);
        if (!std::filesystem::exists(status) || std::filesystem::is_regular_file(status)) return file;
        if (!std::filesystem::is_symlink(status)) break;
        file = file.parent_path() / std::filesystem::read_symlink(file, error);
    }
    return std::nullopt;
}

bool flush_to_disk(std::FILE* stream) {
    return std::fflush(stream) == 0 && (::fsync(::fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP);
}

bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    if (const auto old = std::filesystem::status(to, error); std::filesystem::exists(old)) {
        if (::access(to.c_str(), W_OK) != 0) return false;
        std::filesystem::permissions(from, old.permissions(), error);
    }
    std::filesystem::rename(from, to, error);
    // A file that is mounted by itself, as into a container, cannot be renamed over.
    if (error == std::errc::device_or_resource_busy || error == std::errc::operation_not_permitted) return false;
    check_call(to, "write", error);
    return true;
}

void touch_file(const std::filesystem::path& path) {
    ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

void make_folders(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    check_call(folder, "make the folder", error);
}

void remove_if_ordinary_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored)))
        std::filesystem::remove(path, ignored);
}

}  // namespace nav::tools
