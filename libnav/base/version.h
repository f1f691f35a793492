#pragma once

#include <cstdint>
#include <string_view>

namespace nav::detail {

/// The version of the file format, which chunk, collision and index files share.
constexpr std::uint32_t format_version = 2;

/// Raise this whenever the same input would bake to other bytes, so that cached chunks are rebuilt.
constexpr std::uint32_t baker_version = 6;

/// The library's release number, such as "1.2.0".
std::string_view release();

}  // namespace nav::detail
