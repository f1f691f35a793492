#pragma once

#include <climits>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

namespace nav::detail {

/// What one JSON value must be.
struct JsonShape {
    /// A label is text that bears on no geometry, so any other value is read as well as it can be.
    enum class Kind : std::uint8_t { object, list, text, label, flag, number, length, whole, reference };

    Kind kind = Kind::object;
    std::string_view name;
    bool required = false;
    std::uint64_t limit = 0;       ///< A whole number's greatest value, or a list's only length if not 0.
    std::string_view target;       ///< The top-level list that a reference indexes.
    std::vector<JsonShape> parts;  ///< An object's members, or a list's element.
};

/// Short ways to write a `JsonShape`.
namespace json_shapes {

using Name = std::string_view;
using Parts = std::vector<JsonShape>;

JsonShape need(JsonShape shape);
JsonShape record(Name name, Parts parts);
JsonShape list_of(Name name, JsonShape part);
JsonShape records(Name name, Parts parts);
/// A count of 0 allows any.
JsonShape numbers(Name name, std::uint64_t count);
JsonShape index_into(Name name, Name target);
JsonShape up_to(Name name, std::uint64_t most = INT_MAX);

}  // namespace json_shapes

/// Checks `value` against a shape, and removes the members that the shape does not name. References index the lists of
/// `root`. Throws `Failure` with the place within `value`.
void check_json_shape(nlohmann::json& value, const JsonShape& shape, const nlohmann::json& root);

}  // namespace nav::detail
