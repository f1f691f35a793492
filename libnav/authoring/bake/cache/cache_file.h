#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.h"

// A baked folder's cache has one small file for each fact, named after the hash of all that the fact depends on. So
// processes add to it without agreeing on anything, and the folders of several machines merge by copying.

namespace nav::detail {

inline std::filesystem::path cache_folder(const std::filesystem::path& baked) {
    return baked / "navbake-cache";
}

constexpr std::string_view scan_extension = ".navscan";
constexpr std::string_view record_extension = ".navrecord";
constexpr std::string_view ends_extension = ".navends";

struct CacheFile {
    std::string name;  ///< The file's name within the cache folder.
    Bytes bytes;
};

std::string cache_file_name(std::uint64_t key, std::string_view extension);
bool is_cache_file_name(std::string_view name);

/// Returns a text that names this version of the baker. Every key includes it, so no other version's entry is used.
std::string baker_identity();

/// Joins fields so that different lists never give the same bytes.
class FieldWriter {
public:
    FieldWriter& number(std::uint64_t value);
    FieldWriter& text(std::string_view value);

    [[nodiscard]] std::uint64_t hash() const { return hash_bytes(as_bytes(fields_)); }
    /// Returns the fields, followed by their checksum.
    [[nodiscard]] Bytes sealed() const;

private:
    std::string fields_;
};

/// Reads a file that holds the result of `FieldWriter::sealed`. Members throw `Failure` on a missing or damaged file.
class FieldReader {
public:
    explicit FieldReader(const std::filesystem::path& file);

    std::uint64_t number();
    std::string text();
    /// Reads a text field without copying it.
    ByteView bytes() { return take(number()); }
    /// Moves out the bytes of the whole file.
    [[nodiscard]] Bytes sealed() && { return std::move(bytes_); }

private:
    ByteView take(std::uint64_t count);

    Bytes bytes_;
    std::size_t position_ = 0;
};

}  // namespace nav::detail
