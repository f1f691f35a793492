#include "platform/paths.h"

#include <algorithm>

#include "platform/windows/win32.h"

namespace nav::detail {

std::filesystem::path path_from_utf8(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                      static_cast<int>(wide.size())));
    return wide;
}

std::string utf8_of(const std::filesystem::path& path) {
    const std::wstring& wide = path.native();
    std::string text(3 * wide.size(), '\0');
    text.resize(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                      static_cast<int>(text.size()), nullptr, nullptr));
    std::ranges::replace(text, '\\', '/');
    return text;
}

std::filesystem::path normal_path(const std::filesystem::path& path) {
    // MinGW's library drops one of the two slashes that start a path on a network share.
    const std::filesystem::path normal = path.lexically_normal();
    const bool lost_slash = utf8_of(path).starts_with("//") && !utf8_of(normal).starts_with("//");
    return lost_slash ? std::filesystem::path(L'\\' + normal.native()) : normal;
}

}  // namespace nav::detail
