#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/arguments/options.h"
#include "common/world/obstacle_json.h"
#include "nav/edit.h"

// Converts entities and their properties to and from JSON and text. The functions that read throw `Failure`.

namespace nav::tools {

PropertyValue property_from_json(const Json& json);
/// Reads a cell of a table: true or false, a number, a JSON list or object, or else text. `007` is text.
PropertyValue property_from_text(std::string_view text);
/// `object` must be a JSON object.
Properties properties_from_json(const Json& object);
/// Reads words of the form `name=value`. A value in double quotes is text, whatever it holds.
Properties properties_from_words(const std::vector<std::string>& words);

/// Returns the options `at`, `properties`, `obstacle` and `sublevel`.
Options entity_options();
Entity read_entity(const Arguments& arguments, const MeshReader& read_mesh = {});

Json property_json(const PropertyValue& value);
/// Writes the keys of `entity_options`, with `id` and `holder`. A key that does not apply is null.
Json entity_json(const Entity& entity);

/// These two write for people, in the form that `properties_from_words` reads.
std::string format_property(const PropertyValue& value);
std::string format_properties(const Properties& properties);

}  // namespace nav::tools
