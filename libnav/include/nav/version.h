#pragma once

#include <cstdint>
#include <string_view>

namespace nav {

struct Version {
    /// The release, such as "0.1.0". The text lives as long as the program.
    std::string_view release{};
    /// The version of the file format that this release bakes.
    std::uint32_t file_format = 0;
};

/// Returns the version of the library that is linked.
[[nodiscard]] Version library_version();

}  // namespace nav
