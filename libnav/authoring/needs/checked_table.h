#pragma once

#include <optional>
#include <span>
#include <vector>

#include "authoring/text/toml_value.h"
#include "nav/edit.h"

namespace nav::detail {

/// What a key's value must be. `CheckedTable` leaves the last three forms to the reader.
enum class KeyForm : std::uint8_t {
    name,
    need,  ///< The name of a need of the file.
    number,
    amount,  ///< A number, 0 or more.
    positive,
    flag,
    point,
    properties,
    choice,
    curve,
    iterator,
    tables,  ///< A list of the tables that the key names, such as methods.
};

struct KeySchema {
    std::string_view name{};
    KeyForm form = KeyForm::name;
    /// The value of a number that is left out.
    std::optional<double> fallback{};
    /// An editor shows these words in an empty field, after any fallback.
    std::string_view hint{};
    /// A key is required if it has this: the TOML value that an editor gives it in a new table.
    std::string_view initial{};
    /// The number may not be below that of this other key.
    std::string_view not_below{};
    /// The words must outlive the schema.
    TomlValue::Words choices{};
};

/// A table of a needs file whose keys have been checked against their schemas.
class CheckedTable {
public:
    /// The table of a custom type may have other keys, which are its parameters.
    enum class OtherKeys : std::uint8_t { refused, allowed };

    /// `need_names` are those of the file, and `own_need` is the position of the need that the table is in. The table
    /// and the names must outlive this. Throws `Failure` with the file and line.
    CheckedTable(const TomlValue& table, std::initializer_list<std::span<const KeySchema>> key_groups,
                 std::span<const std::string> need_names, std::size_t own_need, OtherKeys others = OtherKeys::refused);

    [[nodiscard]] bool has(std::string_view key) const { return table_->find(key) != nullptr; }

    // A key that is left out gives its fallback, or else nothing, false, zero or an empty value.
    [[nodiscard]] std::optional<double> find_number(std::string_view key) const;
    [[nodiscard]] double number(std::string_view key) const { return find_number(key).value_or(0); }
    [[nodiscard]] bool flag(std::string_view key) const { return has(key) && table_->at(key).boolean(); }
    [[nodiscard]] std::string name(std::string_view key) const { return has(key) ? table_->at(key).name() : ""; }
    [[nodiscard]] Vec3 point(std::string_view key) const { return has(key) ? table_->at(key).point() : Vec3{}; }
    [[nodiscard]] Properties properties(std::string_view key) const;
    /// Returns the position of the key's value among its choices.
    [[nodiscard]] std::size_t choice(std::string_view key) const;
    /// Returns the position of the need that the key names, or else `own_need`.
    [[nodiscard]] std::size_t need(std::string_view key) const;

    /// Returns the keys that have no schema.
    [[nodiscard]] Properties parameters() const;

private:
    [[nodiscard]] const KeySchema* schema_of(std::string_view key) const;
    void refuse_other_keys() const;
    void check(const KeySchema& key) const;

    const TomlValue* table_;
    std::vector<KeySchema> keys_;
    std::span<const std::string> need_names_;
    std::size_t own_need_;
};

}  // namespace nav::detail
