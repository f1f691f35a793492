#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nav/geometry.h"
#include "nav/result.h"

namespace nav::detail {

constexpr std::size_t max_toml_bytes = std::size_t{128} << 20;

/// A value of a TOML file that knows where it was written. Each accessor checks the type, and throws `Failure` with
/// the file, the line and what was expected.
///
///     const TomlValue file = read_toml(path);
///     for (const TomlValue& agent : file.only({"agent"}).list("agent")) use(agent.only({"size"}).at("size").number());
struct TomlValue {
    using Words = std::initializer_list<std::string_view>;
    enum class Compound : std::uint8_t { array, table, date };

    std::variant<Compound, std::string, double, std::int64_t, bool> content;
    /// An array's elements, or a table's members in the order of their keys.
    std::vector<TomlValue> members;
    /// An array's members have the array's key.
    std::string key;
    /// The place of the value, as "file:line".
    std::string origin;

    [[nodiscard]] bool is_table() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(content); }

    /// Checks that the value is a table with no other keys than these, and returns it.
    const TomlValue& only(Words keys) const;  // NOLINT(modernize-use-nodiscard)
    /// Returns a table's member, or null.
    [[nodiscard]] const TomlValue* find(std::string_view member) const;
    /// Returns a member that must be there.
    [[nodiscard]] const TomlValue& at(std::string_view member) const;
    /// Returns the `items` of a member, or none when it is left out.
    [[nodiscard]] std::span<const TomlValue> list(std::string_view member) const;
    /// Returns an array's members. Any other value is a list of itself.
    [[nodiscard]] std::span<const TomlValue> items() const;

    [[nodiscard]] const std::string& text() const;
    /// Returns text that is neither empty nor longer than `max_name_bytes`.
    [[nodiscard]] const std::string& name() const;
    /// The path has forward slashes, whichever were written.
    [[nodiscard]] std::filesystem::path path() const;
    /// Returns the position of the text among `words`.
    [[nodiscard]] std::size_t choice(Words words) const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::int64_t integer() const;
    /// The number is finite, and may be written as an integer.
    [[nodiscard]] double number() const;
    [[nodiscard]] double positive() const;
    [[nodiscard]] double not_negative() const;
    /// Reads `[x, y, z]`, within the limit on coordinates.
    [[nodiscard]] Vec3 point() const;
    /// Reads a `point`, or one such number for all three axes.
    [[nodiscard]] Vec3 along_axes() const;

    /// Fails with "file:line: `problem`".
    [[noreturn]] void refuse(std::string_view problem, ErrorCode code = ErrorCode::invalid_input) const;
    /// Fails with "file:line: 'key' must be `wanted`, not" what it is.
    [[noreturn]] void expected(std::string_view wanted, ErrorCode code = ErrorCode::invalid_input) const;
};

/// Reads a whole file as a table, in any encoding and with any line ends. A backslash that starts no escape stands for
/// itself, so that Windows paths can be pasted in. Throws `Failure`.
TomlValue read_toml(const std::filesystem::path& file);

}  // namespace nav::detail
