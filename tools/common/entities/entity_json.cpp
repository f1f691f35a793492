#include "common/entities/entity_json.h"

#include <algorithm>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/escape.h"
#include "common/output/format.h"
#include "common/world/obstacle_json.h"

namespace nav::tools {
namespace {

/// Spells a value as the baker spells a `JsonText`, with sorted keys and no -0, so that equal values are equal text.
std::string canonical_json(const Json& json) {
    if (const auto* real = std::get_if<double>(&json.variant())) return fmt::format("{}", *real + 0.0);
    if (const std::string* text = json.string()) return json_string(*text);
    std::vector<std::string> parts;
    if (const Json::Array* elements = json.array()) {
        for (const Json& element : *elements) parts.push_back(canonical_json(element));
        return '[' + join(parts, ",") + ']';
    }
    if (json.object() == nullptr) return json.dump();
    Json::Object sorted = *json.object();
    std::ranges::sort(sorted, {}, &Json::Member::key);
    for (const auto& [key, value] : sorted) parts.push_back(json_string(key) + ':' + canonical_json(value));
    return '{' + join(parts, ",") + '}';
}

std::string_view without_sign(std::string_view number) {
    return number.substr(number.starts_with('-') || number.starts_with('+') ? 1 : 0);
}

/// Tells whether the text is a whole number beyond 2^53, where doubles start to skip some.
bool is_long_integer(std::string_view number) {
    constexpr std::string_view greatest_exact = "9007199254740992";
    const std::string_view digits = without_sign(number);
    return digits.find_first_not_of("0123456789") == std::string_view::npos &&
           std::pair(digits.size(), digits) > std::pair(greatest_exact.size(), greatest_exact);
}

std::optional<Json> try_json(std::string_view text) {
    Result<Json> json = guarded([&] { return Json::parse(text); });
    return json ? std::optional(*std::move(json)) : std::nullopt;
}

PropertyValue property_from_word(std::string_view word) {
    const auto json = word.starts_with('"') || word == "null" ? try_json(word) : std::nullopt;
    return json ? property_from_json(*json) : property_from_text(word);
}

}  // namespace

PropertyValue property_from_json(const Json& json) {
    if (const bool* truth = json.boolean()) return *truth;
    if (const std::string* text = json.string()) return *text;
    std::string text = canonical_json(json);
    if (const auto number = json.number(); number && !is_long_integer(text)) return *number;
    return JsonText{std::move(text)};
}

PropertyValue property_from_text(std::string_view text) {
    const std::string lower = lower_case(text);
    if (lower == "true" || lower == "false") return lower == "true";
    const std::string_view digits = without_sign(text);
    const bool is_label = digits.size() > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9';
    if (const auto number = parse_number(text); number && !is_label && !is_long_integer(text)) return *number;
    if (text.starts_with('[') || text.starts_with('{') || is_long_integer(text)) {
        // A whole number beyond 64 bits keeps its digits only as text.
        const auto json = try_json(text);
        if (json && (!json->number() || json->dump() == text)) return property_from_json(*json);
    }
    return std::string(text);
}

Properties properties_from_json(const Json& object) {
    Properties properties;
    for (const auto& [name, value] : *object.object()) properties.emplace(name, property_from_json(value));
    return properties;
}

Properties properties_from_words(const std::vector<std::string>& words) {
    Properties properties;
    for (const std::string_view word : words) {
        const std::size_t equals = word.find('=');
        if (equals == std::string_view::npos) fail("{} is not of the form name=value", excerpt(word));
        const std::string_view name = trimmed(word.substr(0, equals));
        const std::string_view value = trimmed(word.substr(equals + 1));
        if (has_decimal_comma(value)) {
            fail("{}: {}, or put text in double quotes", excerpt(name), number_problem(value));
        }
        if (!properties.emplace(name, property_from_word(value)).second) {
            fail("the property {} is given twice, and no entity has two values for one", excerpt(name));
        }
    }
    return properties;
}

Options entity_options() {
    return {{.name = "at", .type = Type::point, .required = true},
            {.name = "properties", .type = Type::object},
            {.name = "obstacle", .type = Type::object},
            {.name = "sublevel", .type = Type::text}};
}

Entity read_entity(const Arguments& arguments, const MeshReader& read_mesh) {
    Entity entity{.at = arguments.get<Vec3>("at"), .sublevel = arguments.find<std::string>("sublevel").value_or("")};
    if (arguments.has("properties")) entity.properties = properties_from_json(arguments.get<Json>("properties"));
    if (arguments.has("obstacle")) entity.obstacle = obstacle_from_json(arguments.get<Json>("obstacle"), read_mesh);
    return entity;
}

Json property_json(const PropertyValue& value) {
    if (const auto* truth = std::get_if<bool>(&value)) return *truth;
    if (const auto* number = std::get_if<double>(&value)) return *number;
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    const std::string& text = std::get<JsonText>(value).text;
    return try_json(text).value_or(Json(text));
}

Json entity_json(const Entity& entity) {
    Json::Object properties;
    for (const auto& [name, value] : entity.properties) properties.push_back({name, property_json(value)});
    return Json::Object{{"id", entity.id},
                        {"at", entity.at},
                        {"properties", properties},
                        {"obstacle", entity.obstacle ? obstacle_json(*entity.obstacle) : Json()},
                        {"sublevel", entity.sublevel.empty() ? Json() : Json(entity.sublevel)},
                        {"holder", entity.holder == 0 ? Json() : Json(entity.holder)}};
}

std::string format_property(const PropertyValue& value) {
    const auto* text = std::get_if<std::string>(&value);
    const bool is_plain =
        text != nullptr && !text->empty() && !has_decimal_comma(*text) && property_from_word(trimmed(*text)) == value;
    return is_plain ? *text : property_json(value).dump();
}

std::string format_properties(const Properties& properties) {
    std::vector<std::string> words;
    for (const auto& [name, value] : properties) words.push_back(name + '=' + format_property(value));
    return join(words);
}

}  // namespace nav::tools
