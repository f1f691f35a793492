#include "authoring/import/properties.h"

#include <nlohmann/json.hpp>

#include "authoring/text/properties.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

/// nlohmann's `dump` would change baked bytes: it writes 1.0 and -0.0 where this writes 1 and 0.
std::string compact_json(const nlohmann::json& value, int depth) {
    if (value.is_number_float()) return fmt::format("{}", value.get<double>() + 0.0);
    if (value.is_string()) return json_string(value.get<std::string>());
    if (!value.is_structured()) return value.dump();
    if (depth == deepest_property)
        fail(ErrorCode::limit_exceeded, "a property is nested more than {} deep", deepest_property);
    std::string members;
    for (auto member = value.begin(); member != value.end(); ++member) {
        if (!members.empty()) members += ',';
        if (value.is_object()) members += json_string(member.key()) + ':';
        members += compact_json(*member, depth + 1);
    }
    return value.is_object() ? '{' + members + '}' : '[' + members + ']';
}

bool fits_a_double(const nlohmann::json& value) {
    constexpr std::int64_t limit = std::int64_t{1} << 53;
    if (value.is_number_unsigned()) return value.get<std::uint64_t>() <= limit;
    return value.is_number_integer() ? value.get<std::int64_t>() >= -limit : value.is_number_float();
}

PropertyValue property_of_json(const nlohmann::json& value) {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_string()) return value.get<std::string>();
    if (fits_a_double(value)) return value.get<double>();
    return JsonText{compact_json(value, 0)};
}

}  // namespace

Properties properties_of_json(std::string_view json) {
    const auto root = nlohmann::json::parse(json, nullptr, false);
    if (root.is_discarded()) fail_input("the properties are not valid JSON");
    if (root.is_null()) return {};
    if (!root.is_object()) return {{"extras", property_of_json(root)}};
    Properties properties;
    for (auto member = root.begin(); member != root.end(); ++member) {
        properties.emplace(member.key(), property_of_json(*member));
    }
    return properties;
}

}  // namespace nav::detail
