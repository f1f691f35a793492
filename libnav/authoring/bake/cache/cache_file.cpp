#include "authoring/bake/cache/cache_file.h"

#include <algorithm>

#include "base/failure.h"
#include "base/version.h"

namespace nav::detail {
namespace {

constexpr std::size_t cache_key_digits = 16;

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

void FieldWriter::append(ByteView bytes) {
    fields_.resize(fields_.size() + bytes.size());
    std::copy_backward(bytes.begin(), bytes.end(), fields_.end());
}

FieldWriter& FieldWriter::text(std::string_view value) {
    number(value.size());
    append(as_bytes(value));
    return *this;
}

Bytes FieldWriter::sealed(std::uint64_t layout) {
    // A large entry would otherwise double its memory for the last few bytes.
    fields_.reserve(fields_.size() + sizeof(std::uint64_t));
    number(hash() + layout);
    return std::move(fields_);
}

FieldReader::FieldReader(ByteView sealed, std::uint64_t layout) : rest_(sealed) {
    const ByteView fields = take(sealed.size() - std::min(sealed.size(), sizeof(std::uint64_t)));
    if (number() != hash_bytes(fields) + layout) fail_damaged("a cache file is damaged");
    rest_ = fields;
}

std::uint64_t FieldReader::number() {
    std::uint64_t value = 0;
    read(value);
    return value;
}

std::size_t FieldReader::within_rest(std::uint64_t count) const {
    if (count > rest_.size()) fail_damaged("a cache file is cut off");
    return count;
}

ByteView FieldReader::take(std::uint64_t count) {
    const ByteView taken = rest_.first(within_rest(count));
    rest_ = rest_.subspan(count);
    return taken;
}

}  // namespace nav::detail
