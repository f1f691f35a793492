#include "authoring/bake/cache/cache_file.h"

#include <cstring>

#include "base/failure.h"
#include "base/version.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

constexpr std::size_t cache_key_digits = 16;

std::uint64_t number_in(ByteView bytes) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

}  // namespace

std::string cache_file_name(std::uint64_t key, std::string_view extension) {
    return fmt::format("{:0{}x}{}", key, cache_key_digits, extension);
}

bool is_cache_file_name(std::string_view name) {
    if (name.find_first_not_of("0123456789abcdef") != cache_key_digits) return false;
    name.remove_prefix(cache_key_digits);
    return name == scan_extension || name == record_extension || name == ends_extension;
}

std::string baker_identity() {
    return fmt::format("{} format {} baker {}", release(), format_version, baker_version);
}

FieldWriter& FieldWriter::number(std::uint64_t value) {
    fields_ += as_text(std::as_bytes(std::span(&value, 1)));
    return *this;
}

FieldWriter& FieldWriter::text(std::string_view value) {
    number(value.size());
    fields_ += value;
    return *this;
}

Bytes FieldWriter::sealed() const {
    const std::uint64_t seal = hash();
    Bytes bytes(fields_.size() + sizeof seal);
    std::memcpy(bytes.data(), fields_.data(), fields_.size());
    std::memcpy(bytes.data() + fields_.size(), &seal, sizeof seal);
    return bytes;
}

FieldReader::FieldReader(const std::filesystem::path& file) : bytes_(read_file(file)) {
    constexpr std::size_t seal = sizeof(std::uint64_t);
    const ByteView all = bytes_;
    if (all.size() < seal || hash_bytes(all.first(all.size() - seal)) != number_in(all.last(seal))) {
        fail_damaged("{}: is damaged", utf8_of(file));
    }
}

std::uint64_t FieldReader::number() {
    return number_in(take(sizeof(std::uint64_t)));
}

std::string FieldReader::text() {
    return std::string(as_text(bytes()));
}

ByteView FieldReader::take(std::uint64_t count) {
    if (count > bytes_.size() - sizeof(std::uint64_t) - position_) fail_damaged("a cache file is cut off");
    position_ += count;
    return ByteView(bytes_).subspan(position_ - count, count);
}

}  // namespace nav::detail
