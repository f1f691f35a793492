#pragma once

#include <string_view>

#include "base/bytes.h"

namespace nav::detail {

enum class FileKind : std::uint8_t { chunk, collision, index, save, crowd, needs };

/// The size of the uncompressed header, which holds the magic, the format version, the sizes and a checksum.
constexpr std::size_t container_header_bytes = 32;

/// The limit is well below the 2 GiB at which FlatBuffers aborts.
constexpr std::size_t container_payload_limit = std::size_t{1} << 30;

/// A payload is at most this many times the size of what holds it, so that a small file cannot ask for much memory.
constexpr std::size_t container_expansion_limit = 256;

/// `thorough` takes three times as long, for a chunk that is about a tenth smaller. More effort gains little.
enum class Packing : std::uint8_t { quick, thorough };

/// Wraps a FlatBuffer as a header and one zstd frame. The result is padded to keep within the expansion limit, and to
/// at least `least_bytes`.
Bytes pack_container(FileKind kind, ByteView payload, std::size_t least_bytes = 0, Packing packing = Packing::quick);

/// Returns the release of zstd that is linked. Another one may compress a payload to other bytes.
std::string_view compressor_version();

/// Sets the checksum of a container that is otherwise complete.
void seal_container(std::span<std::byte> file);

/// Returns the payload, aligned for a FlatBuffer and small enough for its verifier. Throws `Failure`, starting with
/// `name`, when `file` is of another kind or a newer version, or differs in any bit from what was written.
Bytes unpack_container(FileKind kind, ByteView file, std::string_view name);

/// Unpacks a zstd frame, and returns whether it filled `room` exactly. Throws `std::bad_alloc` when memory runs out, so
/// that this is not mistaken for a damaged file.
bool decompress_exactly(ByteView frame, std::span<std::byte> room);

/// The size of the container that leads a file of `file_bytes`. `start` is the file's first `container_header_bytes`,
/// or all of a shorter file. Throws as `unpack_container` does.
std::size_t container_length(FileKind kind, ByteView start, std::uint64_t file_bytes, std::string_view name);

}  // namespace nav::detail
