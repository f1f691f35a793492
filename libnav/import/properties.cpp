#include "import/properties.h"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "core/failure.h"

namespace nav::detail {
namespace {

constexpr int deepest_property = 64;

/// Unlike `dump`, it writes 1.0 as 1, so that equal values are equal text.
std::string compact_json(const nlohmann::json& value, int depth) {
    if (value.is_number_float()) return fmt::format("{}", value.get<double>());
    if (value.is_string()) return json_quoted(value.get<std::string>());
    if (!value.is_structured()) return value.dump();
    if (depth == deepest_property) fail("a property is nested more than {} deep", deepest_property);
    std::string members;
    for (auto member = value.begin(); member != value.end(); ++member) {
        if (!members.empty()) members += ',';
        if (value.is_object()) members += json_quoted(member.key()) + ':';
        members += compact_json(*member, depth + 1);
    }
    return value.is_object() ? '{' + members + '}' : '[' + members + ']';
}

/// The same characters as in the tools' output, since a query's JSON is compared with a property's as text.
bool is_escaped_in_json(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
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
    if (root.is_discarded()) fail("the properties are not valid JSON");
    if (root.is_null()) return {};
    if (!root.is_object()) return {{"extras", property_of_json(root)}};
    Properties properties;
    for (auto member = root.begin(); member != root.end(); ++member) {
        properties.emplace(member.key(), property_of_json(*member));
    }
    return properties;
}

std::string json_quoted(const std::string& text) {
    std::string quoted = "\"";
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<unsigned char>(text[at]);
        const std::string_view character = std::string_view(text).substr(at, std::max(std::countl_one(lead), 1));
        std::uint32_t code = character.size() == 1 ? lead : lead & (0x7fU >> character.size());
        for (const char next : character.substr(1)) code = code << 6 | (static_cast<unsigned char>(next) & 0x3fU);
        if (code == '"' || code == '\\') quoted += '\\';
        quoted += is_escaped_in_json(code) ? fmt::format("\\u{:04x}", code) : std::string(character);
        at += character.size();
    }
    return quoted + '"';
}

}  // namespace nav::detail
