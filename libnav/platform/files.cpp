#include "platform/files.h"

#include <algorithm>
#include <random>

#include "base/failure.h"
#include "platform/paths.h"

// These calls are standard C++. The rest are in a file for each system, such as files_posix.cpp.

namespace nav::detail {
namespace {

// A temporary file is named ".TARGET.RANDOM.tmp", so that processes on several machines can share a folder.
constexpr std::string_view temporary_suffix = ".tmp";
constexpr std::size_t temporary_digits = 8;

}  // namespace

void fail_on_file(const std::filesystem::path& path, std::string_view action, std::error_code error) {
    const ErrorCode code = error == std::errc::no_such_file_or_directory ? ErrorCode::file_missing : ErrorCode::io;
    fail(code, "{}: cannot {}: {}", utf8_of(path), action, error.message());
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
