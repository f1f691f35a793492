#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "nav/result.h"

// How a game hands libnav the files of a baked world from its own archive. Any thread may call these functions, and
// several threads may do so at once. They report failure by their result, and throw nothing but `std::bad_alloc`.

namespace nav {

/// One open file. Its contents must not change while it is open.
class ReadableFile {
public:
    virtual ~ReadableFile() = default;

    /// Returns the file's size in bytes.
    [[nodiscard]] virtual std::uint64_t size() const = 0;
    /// Fills all of `into` with the bytes from `offset` on. The range is always within the file.
    virtual Result<> read(std::uint64_t offset, std::span<std::byte> into) const = 0;
};

/// The files that `navbake` wrote into one folder, wherever the game keeps them.
///
/// The index and the chunks are read whole and closed. A collision file stays open while any snapshot holds its
/// sublevel, and queries read it a page at a time. The source outlives every file that it has opened.
class FileSource {
public:
    virtual ~FileSource() = default;

    /// Opens a file by its name within the folder, such as "world.navindex". For a file that is absent, return an
    /// error with `ErrorCode::file_missing`: a world opens without its collision files.
    [[nodiscard]] virtual Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const = 0;
    /// What error messages call a file, such as "levels.pak/docks/world.navindex".
    [[nodiscard]] virtual std::string describe(std::string_view name) const { return std::string(name); }
};

/// The source that `World::open` uses for a folder. Making it reads nothing.
[[nodiscard]] std::shared_ptr<const FileSource> folder_source(const std::filesystem::path& folder);

}  // namespace nav
