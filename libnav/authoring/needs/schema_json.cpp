// Writes the schema of a needs file as JSON. tools/pages/viewer/needs/schema.ts declares the same fields.
// It does not use nlohmann-json, because a game that links `nav::agents` would then need that library.

#include "authoring/needs/schema.h"
#include "authoring/text/properties.h"
#include "base/enum_name.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

template <class Items, class Write>
std::string schema_list(const Items& items, Write write) {
    std::string joined;
    for (const auto& item : items) joined += (joined.empty() ? "" : ",") + write(item);
    return '[' + joined + ']';
}

std::string key_schema_json(const KeySchema& key) {
    const std::string_view form = enum_name(key.form, {"name", "need", "number", "amount", "positive", "flag", "point",
                                                       "properties", "choice", "curve", "iterator", "tables"});
    return fmt::format(
        R"({{"name":"{}","form":"{}","fallback":{},"hint":{},"initial":{},"not_below":"{}","choices":{}}})", key.name,
        form, key.fallback ? fmt::format("{}", *key.fallback) : "null", json_string(key.hint), json_string(key.initial),
        key.not_below, schema_list(key.choices, json_string));
}

std::string dependency_json(const KeyDependency& dependency) {
    return fmt::format(R"({{"given":{},"wanted":{},"message":{}}})", schema_list(dependency.given, json_string),
                       schema_list(dependency.wanted, json_string), json_string(dependency.message));
}

template <class Made>
std::string type_schema_json(const TypeSchema<Made>& type) {
    return fmt::format(
        R"({{"name":"{}","keys":{},"dependencies":{},"item":"{}","item_unless":"{}","without_item":{}}})", type.name,
        schema_list(type.keys, key_schema_json), schema_list(type.dependencies, dependency_json),
        enum_name(type.item, {"none", "needs", "takes", "chooses", "may_choose"}), type.item_unless,
        json_string(type.without_item));
}

}  // namespace
}  // namespace nav::detail

namespace nav {

std::string needs_schema_json() {
    using namespace detail;
    const NeedsSchema schema = needs_schema();
    const auto keys = [](const std::vector<KeySchema>& list) { return schema_list(list, key_schema_json); };
    return fmt::format(
        R"({{"keys":{{"need":{},"method":{},"action":{},"requirement":{},"effect":{}}},)"
        R"("types":{{"action":{},"requirement":{}}},"iterators":{},"least_weight":{},"deepest_property":{}}})",
        keys(schema.need), keys(schema.method), keys(schema.action), keys(schema.requirement), keys(schema.effect),
        schema_list(schema.action_types, type_schema_json<ActionMaker>),
        schema_list(schema.requirement_types, type_schema_json<NeedRequirement>),
        schema_list(schema.iterators, [](const IteratorSchema& iterator) { return json_string(iterator.name); }),
        least_pursued_weight, deepest_property);
}

}  // namespace nav
