#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/ascii.h"

// A path that is held as text is UTF-8 on every system. `path::string()` and `path(std::string)` go through the code
// page on Windows, so the linter refuses them. What is not valid text becomes the replacement character there, and
// passes through unchanged elsewhere.

namespace nav::detail {

std::filesystem::path path_from_utf8(std::string_view text);

inline std::filesystem::path file_in(const std::filesystem::path& folder, std::string_view name) {
    return folder / path_from_utf8(name);
}

/// Uses forward slashes on every system, so that what is stored or printed is the same on all.
std::string utf8_of(const std::filesystem::path& path);

/// Removes the steps "." and "..", without a look at the file system.
std::filesystem::path normal_path(const std::filesystem::path& path);

/// Returns the extension in lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& file) {
    return lower_case(utf8_of(file.extension()));
}

}  // namespace nav::detail
