#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nav/geometry.h"

namespace nav::tools {

/// A JSON value. nlohmann-json parses and writes it, behind this header because its own is slow to compile. Objects
/// keep their members in order:
///
///     Json reply = Json::Object{{"status", "found"}, {"points", path.points}};
class Json {
public:
    struct Member;
    using Array = std::vector<Json>;
    using Object = std::vector<Member>;
    using Value = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, Array, Object>;

    /// The default value is null.
    Json();
    Json(bool value);
    Json(double value);
    Json(std::int64_t value);
    Json(std::uint64_t value);
    Json(std::signed_integral auto value) : Json(static_cast<std::int64_t>(value)) {}
    Json(std::unsigned_integral auto value) : Json(static_cast<std::uint64_t>(value)) {}
    Json(const char* text);
    Json(std::string_view text);
    Json(std::string text);
    /// A point becomes `[x, y, z]`.
    Json(const Vec3& point);
    Json(Array elements);
    Json(Object members);
    template <class T>
        requires(!std::same_as<T, Json> && !std::same_as<T, Member>)
    Json(const std::vector<T>& elements) : Json(Array(elements.begin(), elements.end())) {}
    /// An empty optional becomes null.
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    /// Throws `Failure`, with the place, unless `text` is one well-formed value without repeated keys.
    static Json parse(std::string_view text);

    /// Returns one line of valid UTF-8 without control characters. Numbers round-trip, and those that are not finite
    /// become null. Bytes that are not UTF-8 become U+FFFD.
    [[nodiscard]] std::string dump() const;

    [[nodiscard]] const Value& variant() const { return value_; }
    [[nodiscard]] bool is_null() const { return value_.index() == 0; }
    // Each of these gives nothing when the value is of another type.
    [[nodiscard]] const bool* boolean() const { return std::get_if<bool>(&value_); }
    [[nodiscard]] std::optional<double> number() const;
    /// Returns a whole number from 0 up exactly. The number 3.0 counts as whole.
    [[nodiscard]] std::optional<std::uint64_t> natural() const;
    [[nodiscard]] const std::string* string() const { return std::get_if<std::string>(&value_); }
    [[nodiscard]] const Array* array() const { return std::get_if<Array>(&value_); }
    [[nodiscard]] const Object* object() const { return std::get_if<Object>(&value_); }
    [[nodiscard]] const Json* find(std::string_view key) const;

    /// Adds or replaces a member of an object.
    void set(std::string_view key, Json value);

private:
    Value value_;
};

struct Json::Member {
    std::string key;
    Json value;
};

}  // namespace nav::tools
