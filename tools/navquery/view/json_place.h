#pragma once

#include <string>

#include "common/json/json.h"

namespace nav::tools {

/// A value within a JSON document, which must outlive it. A call that finds a value of the wrong shape throws
/// `Failure` with its place, such as "frames[3].time: must be a number".
class JsonPlace {
public:
    explicit JsonPlace(const Json& json, std::string place = {}) : json_(&json), place_(std::move(place)) {}

    [[nodiscard]] const Json& json() const { return *json_; }

    /// Whether the object has this member, and it is not null.
    [[nodiscard]] bool has(std::string_view key) const;
    [[nodiscard]] JsonPlace member(std::string_view key) const;
    [[nodiscard]] std::vector<JsonPlace> items() const;
    [[nodiscard]] std::vector<JsonPlace> items(std::size_t count) const;
    /// The items of a member that may be absent.
    [[nodiscard]] std::vector<JsonPlace> items_of(std::string_view key) const;

    // Callers may use these only to check the value, and drop the result.
    // NOLINTBEGIN(modernize-use-nodiscard)
    double number() const;
    std::uint64_t natural() const;
    /// The value as an index into a list of `count` items.
    std::size_t index(std::size_t count) const;
    const std::string& text() const;
    /// The text's position among `names`.
    std::size_t one_of(const std::vector<std::string>& names) const;
    Vec3 point() const;
    // NOLINTEND(modernize-use-nodiscard)

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    const Json* json_;
    std::string place_;
};

}  // namespace nav::tools
