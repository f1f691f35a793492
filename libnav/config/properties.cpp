#include "config/properties.h"

#include <algorithm>
#include <bit>

#include "core/failure.h"

namespace nav::detail {
namespace {

/// The same characters as in the tools' output, since a query's JSON is compared with a property's as text.
bool is_escaped_in_json(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

std::string json_of_toml(const TomlValue& value, int depth) {
    if (value.is_text()) return json_quoted(value.text());
    if (const auto* flag = std::get_if<bool>(&value.content)) return *flag ? "true" : "false";
    if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return std::to_string(*whole);
    if (std::holds_alternative<double>(value.content)) return fmt::format("{}", value.number());
    if (!value.is_table() && !value.is_array())
        value.expected("text in quotes, a number, true, false, a list or a table");
    if (depth == deepest_property) value.refuse(fmt::format("a property is nested more than {} deep", depth));
    std::string members;
    for (const TomlValue& member : value.members) {
        if (!members.empty()) members += ',';
        if (value.is_table()) members += json_quoted(member.key) + ':';
        members += json_of_toml(member, depth + 1);
    }
    return value.is_table() ? '{' + members + '}' : '[' + members + ']';
}

PropertyValue property_of_toml(const TomlValue& value) {
    constexpr std::int64_t exact = std::int64_t{1} << 53;
    if (value.is_text()) return value.text();
    if (const auto* flag = std::get_if<bool>(&value.content)) return *flag;
    if (std::holds_alternative<double>(value.content)) return value.number();
    const auto* whole = std::get_if<std::int64_t>(&value.content);
    if (whole != nullptr && *whole >= -exact && *whole <= exact) return value.number();
    return JsonText{json_of_toml(value, 0)};
}

}  // namespace

Properties properties_of_toml(const TomlValue& table) {
    if (!table.is_table()) table.expected("a table, such as { kind = \"charger\" }");
    Properties properties;
    for (const TomlValue& member : table.members) properties.emplace(member.key, property_of_toml(member));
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
