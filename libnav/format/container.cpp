#include "format/container.h"

#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>

#include "base/failure.h"
#include "base/version.h"

namespace nav::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "files are little-endian and read as they are");

struct Header {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t payload_bytes;
    std::uint64_t body_bytes;
    std::uint64_t checksum;
};
static_assert(sizeof(Header) == container_header_bytes);

struct KindNames {
    std::string_view magic;
    std::string_view noun;
    /// This ends a message about damage.
    std::string_view remedy = "; bake again";
};
constexpr std::array<KindNames, 6> kind_names{{{"NAVCHUNK", "a chunk from navbake"},
                                               {"NAVCOLLI", "a collision file from navbake"},
                                               {"NAVINDEX", "a world index from navbake"},
                                               {"NAVSAVED", "a save of a world", ""},
                                               {"NAVCROWD", "a save of a crowd", ""},
                                               {"NAVNEEDS", "a save of needs", ""}}};

constexpr int quick_compression_level = 3;
constexpr int thorough_compression_level = 7;

/// zstd's own checksum covers the content, but neither the header nor every bit of the frame.
std::uint64_t checksum_of(ByteView container) {
    return hash_bytes(container.first(offsetof(Header, checksum))) ^ hash_bytes(container.subspan(sizeof(Header)));
}

/// `start` is the beginning of a file of `file_bytes`, and holds the header if the file does.
Header read_header(FileKind kind, ByteView start, std::uint64_t file_bytes, std::string_view name) {
    const KindNames& expected = kind_names[static_cast<std::size_t>(kind)];
    const std::string_view text = as_text(start);
    if (text.starts_with("version https://git-lfs")) fail_damaged("{}: is a Git LFS pointer; run `git lfs pull`", name);
    if (!expected.magic.starts_with(text.substr(0, expected.magic.size()))) {
        fail_damaged("{}: byte 0: not {}", name, expected.noun);
    }
    Header header{};
    if (file_bytes < sizeof header) fail_damaged("{}: cut off at byte {}, within its header", name, file_bytes);
    std::memcpy(&header, start.data(), sizeof header);
    if (header.version > format_version) {
        fail(ErrorCode::newer_format, "{}: byte 8: format version {} is newer than this release's {}; upgrade{}", name,
             header.version, format_version, expected.remedy.empty() ? "" : ", or bake again");
    }
    if (header.version == 0) fail_damaged("{}: byte 8: damaged: there is no format version 0", name);
    if (header.body_bytes > file_bytes - sizeof header) {
        fail_damaged("{}: cut off at byte {}: its header announces {} bytes of data", name, file_bytes,
                     header.body_bytes);
    }
    return header;
}

}  // namespace

Bytes pack_container(FileKind kind, ByteView payload, std::size_t least_bytes, Packing packing) {
    if (payload.size() > container_payload_limit)
        fail(ErrorCode::limit_exceeded, "{} bytes are too many for one file; split the sublevel", payload.size());
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), &ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel,
                           packing == Packing::thorough ? thorough_compression_level : quick_compression_level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

    Bytes file(sizeof(Header) + ZSTD_compressBound(payload.size()));
    const auto room = std::span(file).subspan(sizeof(Header));
    const std::size_t size = ZSTD_compress2(context.get(), room.data(), room.size(), payload.data(), payload.size());
    if (ZSTD_isError(size) != 0) fail(ErrorCode::out_of_memory, "cannot compress: {}", ZSTD_getErrorName(size));

    file.resize(sizeof(Header) + size);
    const std::size_t least_body = (payload.size() + container_expansion_limit - 1) / container_expansion_limit;
    file.resize(std::max({file.size(), sizeof(Header) + least_body, least_bytes}));
    file.shrink_to_fit();

    Header header{{}, format_version, static_cast<std::uint32_t>(payload.size()), file.size() - sizeof(Header), 0};
    kind_names[static_cast<std::size_t>(kind)].magic.copy(header.magic.data(), header.magic.size());
    std::memcpy(file.data(), &header, sizeof header);
    seal_container(file);
    return file;
}

std::string_view compressor_version() {
    return ZSTD_versionString();
}

void seal_container(std::span<std::byte> file) {
    const std::uint64_t checksum = checksum_of(file);
    std::memcpy(&file[offsetof(Header, checksum)], &checksum, sizeof checksum);
}

bool decompress_exactly(ByteView frame, std::span<std::byte> room) {
    const std::size_t size = ZSTD_decompress(room.data(), room.size(), frame.data(), frame.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return size == room.size();
}

Bytes unpack_container(FileKind kind, ByteView file, std::string_view name) {
    const Header header = read_header(kind, file, file.size(), name);
    const std::string_view remedy = kind_names[static_cast<std::size_t>(kind)].remedy;
    const ByteView body = file.subspan(sizeof header);
    if (body.size() != header.body_bytes) {
        fail_damaged("{}: byte {}: damaged: more data follows its end", name, sizeof header + header.body_bytes);
    }
    if (checksum_of(file) != header.checksum) fail_damaged("{}: damaged: its checksum does not match{}", name, remedy);
    const std::uint64_t most =
        std::min<std::uint64_t>(container_payload_limit, container_expansion_limit * header.body_bytes);
    if (header.payload_bytes > most) {
        fail_damaged("{}: byte 12: it claims to unpack to {} bytes, and the limit for its size is {}{}", name,
                     header.payload_bytes, most, remedy);
    }
    const std::size_t frame_bytes = ZSTD_findFrameCompressedSize(body.data(), body.size());
    if (ZSTD_isError(frame_bytes) != 0 || ZSTD_getFrameContentSize(body.data(), body.size()) != header.payload_bytes) {
        fail_damaged("{}: byte 12: damaged: its sizes are wrong{}", name, remedy);
    }
    Bytes payload(header.payload_bytes);
    if (!decompress_exactly(body.first(frame_bytes), payload)) {
        fail_damaged("{}: damaged: it does not decompress{}", name, remedy);
    }
    return payload;
}

std::size_t container_length(FileKind kind, ByteView start, std::uint64_t file_bytes, std::string_view name) {
    return sizeof(Header) + read_header(kind, start, file_bytes, name).body_bytes;
}

}  // namespace nav::detail
