#pragma once

#include <string_view>

#include "base/bytes.h"

namespace nav::detail {

enum class FileKind : std::uint8_t { chunk, collision, index };

/// The plain header: magic, format version, sizes and checksum.
constexpr std::size_t container_header_bytes = 32;

/// Well below the 2 GiB at which FlatBuffers aborts.
constexpr std::size_t container_payload_limit = std::size_t{1} << 30;

/// A payload is at most this many times the size of what holds it, so that a small file cannot ask for much memory.
constexpr std::size_t container_expansion_limit = 256;

/// Wraps a FlatBuffer as a header and one zstd frame, padded where it compresses too well, and to `least_bytes`.
Bytes pack_container(FileKind kind, ByteView payload, std::size_t least_bytes = 0);

/// Sets the checksum of a container that has all else.
void seal_container(std::span<std::byte> file);

/// The payload, aligned for a FlatBuffer and small enough for its verifier. Throws `Failure`, starting with `name`,
/// when `file` is of another kind or a newer version, or differs in any bit from what was written.
Bytes unpack_container(FileKind kind, ByteView file, std::string_view name);

/// Whether a zstd frame unpacks to exactly `room`. Throws `std::bad_alloc` when memory runs out, which is no damage.
bool decompress_exactly(ByteView frame, std::span<std::byte> room);

/// The size of the container that leads a file of `file_bytes`. `start` is the file's first `container_header_bytes`,
/// or all of a shorter file. Throws as `unpack_container` does.
std::size_t container_length(FileKind kind, ByteView start, std::uint64_t file_bytes, std::string_view name);

}  // namespace nav::detail
