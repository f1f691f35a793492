#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace nav::test {

/// The checkout.
std::filesystem::path source_dir();

/// The folder of real levels: `NAV_DATA_DIR`, or `../shared/data`. Where it is absent this reports the test as
/// skipped and returns nothing, or fails it when `CI` is set.
std::optional<std::filesystem::path> data_dir();

/// Whether this build has a sanitizer, under which long tests should take a sample.
bool sanitized();

/// Whether the tests can use a POSIX shell, its tools, and devices such as /dev/zero.
#if defined(_WIN32)
constexpr bool on_posix = false;
#else
constexpr bool on_posix = true;
#endif

/// Whether `ulimit -v` can cap a program's own memory. Sanitizers and emulators take far more for themselves.
bool can_cap_memory();

/// Reports the test as skipped unless `possible`, and returns whether it did.
bool skipped_unless(bool possible, std::string_view needed);

/// A new empty folder, removed with its contents at the end of the scope.
class TempDir {
public:
    TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;
    ~TempDir();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    /// Writes a file, making its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

}  // namespace nav::test
