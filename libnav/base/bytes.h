#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace nav::detail {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

inline std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline ByteView as_bytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

/// The 64-bit XXH3 hash, which is the same on every platform. It detects accidents, not forgery.
std::uint64_t hash_bytes(ByteView bytes);

/// The heap memory that a vector holds.
template <class T>
std::size_t heap_bytes(const std::vector<T>& vector) {
    return vector.capacity() * sizeof(T);
}

/// The heap memory that `std::make_shared<T>` takes, including its reference counts.
template <class T>
constexpr std::size_t shared_bytes = sizeof(T) + 2 * sizeof(void*);

}  // namespace nav::detail
