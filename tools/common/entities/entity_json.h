#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/options.h"
#include "nav/edit.h"

// Entities and their properties, to and from JSON and text. What reads throws `Failure`.

namespace nav::tools {

PropertyValue property_from_json(const Json& json);
/// As in a cell of a table: true or false, a number, a JSON list or object, or else text. `007` is text.
PropertyValue property_from_text(std::string_view text);
/// `object` must be one.
Properties properties_from_json(const Json& object);
/// From `name=value`. A value in double quotes is text, whatever it holds.
Properties properties_from_words(const std::vector<std::string>& words);

/// `at`, `properties`, `obstacle` and `sublevel`.
Options entity_options();
Entity read_entity(const Arguments& arguments);

Json property_json(const PropertyValue& value);
/// Those keys, `id` and `holder`. What does not apply is null.
Json entity_json(const Entity& entity);

/// For people, in the form that `properties_from_words` reads.
std::string format_property(const PropertyValue& value);
std::string format_properties(const Properties& properties);

}  // namespace nav::tools
