#include "support/files.h"

#include <cstdlib>
#include <fstream>
#include <random>

#include "support/catch.h"

namespace nav::test {

std::filesystem::path source_dir() {
    return NAV_SOURCE_DIR;
}

std::optional<std::filesystem::path> data_dir() {
    const char* chosen = std::getenv("NAV_DATA_DIR");
    std::filesystem::path folder = chosen != nullptr ? chosen : source_dir() / ".." / "shared" / "data";
    if (std::filesystem::is_directory(folder)) return folder;
    if (std::getenv("CI") != nullptr) FAIL("CI needs the real levels, but " << folder << " is absent");
    WARN("SKIPPED: " << folder << " is absent; set NAV_DATA_DIR");
    return std::nullopt;
}

bool sanitized() {
    return NAV_SANITIZED != 0;
}

bool can_cap_memory() {
    return NAV_NATIVE_LINUX != 0 && !sanitized();
}

bool skipped_unless(bool possible, std::string_view needed) {
    if (!possible) WARN("SKIPPED: this needs " << needed);
    return !possible;
}

TempDir::TempDir() {
    std::random_device entropy;
    do {
        path_ = std::filesystem::temp_directory_path() / ("libnav-test-" + std::to_string(entropy()));
    } while (!std::filesystem::create_directory(path_));
}

TempDir::~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDir::write(const std::filesystem::path& name, std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream << contents;
    return file;
}

}  // namespace nav::test
