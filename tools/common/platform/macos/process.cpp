#include <mach-o/dyld.h>

#include "common/platform/files.h"

namespace nav::tools {

std::optional<std::filesystem::path> own_program_path() {
    std::uint32_t size = 0;
    ::_NSGetExecutablePath(nullptr, &size);
    std::string name(size, '\0');
    if (::_NSGetExecutablePath(name.data(), &size) != 0) return std::nullopt;
    std::error_code error;
    std::filesystem::path path = std::filesystem::canonical(path_from_utf8(name.substr(0, name.find('\0'))), error);
    if (error) return std::nullopt;
    return path;
}

// The allocator of macOS has neither setting.
void keep_little_freed_memory() {}
void spare_capped_address_space() {}

}  // namespace nav::tools
