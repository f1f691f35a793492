#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/ascii.h"

// A path that is held as text is UTF-8 on every system. `path::string()` and `path(std::string)` go through the code
// page on Windows, so the linter refuses them. Elsewhere, bytes that are not UTF-8 pass through these unchanged.

namespace nav::detail {

inline std::filesystem::path path_from_utf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

inline std::filesystem::path file_in(const std::filesystem::path& folder, std::string_view name) {
    return folder / path_from_utf8(name);
}

inline std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// Returns the extension in lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& file) {
    return lower_case(utf8_of(file.extension()));
}

/// Uses forward slashes on every system, for paths that are stored or compared.
inline std::string generic_utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

}  // namespace nav::detail
