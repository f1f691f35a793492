#pragma once

#include <algorithm>

#include "common/platform/system.h"

// A path that is held as text is UTF-8 on every system. `path::string()` would go through the code page on Windows.

namespace nav::tools {

inline std::filesystem::path path_from_utf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

inline std::filesystem::path file_in(const std::filesystem::path& folder, std::string_view name) {
    return folder / path_from_utf8(name);
}

/// Uses forward slashes on every system, so that what is stored or printed is the same on all.
inline std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string native = path.u8string();
    std::string text(native.begin(), native.end());
    std::ranges::replace(text, static_cast<char>(std::filesystem::path::preferred_separator), '/');
    return text;
}

/// Removes the steps "." and "..". MinGW's library would drop a slash from the start of a network share's path.
inline std::filesystem::path normal_path(const std::filesystem::path& path) {
    const bool on_share = std::filesystem::path::preferred_separator != '/' && utf8_of(path).starts_with("//");
    return on_share ? absolute_path(path) : path.lexically_normal();
}

/// Returns the extension in lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& file) {
    return lower_case(utf8_of(file.extension()));
}

Bytes read_file(const std::filesystem::path& path);
/// Throws `Failure` if the path leads to one of the files of a baked world, which only a bake may write or remove.
void refuse_baked_file(const std::filesystem::path& path);

/// Creates or replaces a file that the user named. It then holds all of `contents`, or else is as it was. A device, a
/// pipe, and a file that cannot be renamed over are written in place.
void write_output_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace nav::tools
