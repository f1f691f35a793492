#pragma once

#include "common/platform/system.h"

// A path that is held as text is UTF-8 on every system. `path::string()` would go through the code page on Windows.

namespace nav::tools {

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

}  // namespace nav::tools
