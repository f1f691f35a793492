#pragma once

#include <cstdint>
#include <string_view>

namespace nav::detail {

/// Of the chunk, collision and index files together.
constexpr std::uint32_t format_version = 1;

/// Raised whenever the same input would bake to other bytes, so that cached chunks are rebuilt.
constexpr std::uint32_t baker_version = 2;

/// Such as "1.2.0".
std::string_view release();

}  // namespace nav::detail
