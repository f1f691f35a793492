#include "authoring/text/properties.h"

#include "base/failure.h"

namespace nav::detail {
namespace {

std::string json_of_toml(const TomlValue& value, int depth) {
    if (value.is_text()) return json_string(value.text());
    if (const auto* flag = std::get_if<bool>(&value.content)) return *flag ? "true" : "false";
    if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return std::to_string(*whole);
    if (std::holds_alternative<double>(value.content)) return fmt::format("{}", value.number() + 0.0);
    if (!value.is_table() && !value.is_array())
        value.expected("text in quotes, a number, true, false, a list or a table");
    if (depth == deepest_property)
        value.refuse(fmt::format("a property is nested more than {} deep", depth), ErrorCode::limit_exceeded);
    std::string members;
    for (const TomlValue& member : value.members) {
        if (!members.empty()) members += ',';
        if (value.is_table()) members += json_string(member.key) + ':';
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

}  // namespace nav::detail
