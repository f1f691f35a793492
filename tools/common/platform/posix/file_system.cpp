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
