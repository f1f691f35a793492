#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>

#include "base/bytes.h"
#include "platform/paths.h"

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
    FieldWriter& number(std::uint64_t value) { return add(value); }
    FieldWriter& text(std::string_view value);

    /// Adds plain data, a string, a path, a vector, or a struct with a function `stored_fields` that ties its members.
    /// That one list serves both writing and reading, so the two cannot disagree.
    template <class Value>
    FieldWriter& add(const Value& value) {
        if constexpr (requires { Value::stored_fields(value); }) {
            std::apply([&](const auto&... field) { (add(field), ...); }, Value::stored_fields(value));
        } else if constexpr (std::is_same_v<Value, std::string>) {
            text(value);
        } else if constexpr (std::is_same_v<Value, std::filesystem::path>) {
            text(utf8_of(value));
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            append(std::as_bytes(std::span(&value, 1)));
        } else {
            number(value.size());
            for (const auto& element : value) add(element);
        }
        return *this;
    }

    [[nodiscard]] std::uint64_t hash() const { return hash_bytes(fields_); }
    /// Moves out the fields, followed by their checksum. Only a reader that is given the same `layout` accepts them.
    [[nodiscard]] Bytes sealed(std::uint64_t layout = 0);

private:
    void append(ByteView bytes);

    Bytes fields_;
};

/// Reads the result of `FieldWriter::sealed`, which must outlive the reader. Members throw `Failure` if it is damaged.
class FieldReader {
public:
    explicit FieldReader(ByteView sealed, std::uint64_t layout = 0);

    std::uint64_t number();
    /// Reads a text field without copying it.
    ByteView bytes() { return take(number()); }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }

    /// Reads what `FieldWriter::add` wrote.
    template <class Value>
    void read(Value& value) {
        if constexpr (requires { Value::stored_fields(value); }) {
            std::apply([&](auto&... field) { (read(field), ...); }, Value::stored_fields(value));
        } else if constexpr (std::is_same_v<Value, std::string>) {
            value = as_text(bytes());
        } else if constexpr (std::is_same_v<Value, std::filesystem::path>) {
            value = path_from_utf8(as_text(bytes()));
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            std::memcpy(&value, take(sizeof value).data(), sizeof value);
        } else {
            value.resize(within_rest(number()));
            for (auto& element : value) read(element);
        }
    }

private:
    [[nodiscard]] std::size_t within_rest(std::uint64_t count) const;
    ByteView take(std::uint64_t count);

    ByteView rest_;
};

}  // namespace nav::detail
