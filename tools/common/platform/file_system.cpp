#include <cerrno>
#include <fstream>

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

Bytes read_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    Bytes bytes;
    for (char byte = 0; file.get(byte);) bytes.push_back(static_cast<std::byte>(byte));
    if (!file.eof()) fail("{}: cannot read: {}", utf8_of(path), std::generic_category().message(errno));
    return bytes;
}

void overwrite_file(const std::filesystem::path& path, ByteView bytes) {
    std::ofstream file(path, std::ios::binary);
    if (file << as_text(bytes)) file.close();
    if (!file) fail("{}: cannot write: {}", utf8_of(path), std::generic_category().message(errno));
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
