#include "platform/paths.h"

namespace nav::detail {

std::filesystem::path path_from_utf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string utf8_of(const std::filesystem::path& path) {
    return path.native();
}

std::filesystem::path normal_path(const std::filesystem::path& path) {
    return path.lexically_normal();
}

}  // namespace nav::detail
