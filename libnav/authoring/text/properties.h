#pragma once

#include "authoring/text/toml_value.h"
#include "nav/edit.h"
#include "nav/text.h"

namespace nav::detail {

using text::json_string;

constexpr int deepest_property = 64;

/// Converts a table to the properties that the same values would give in JSON. Throws `Failure`.
Properties properties_of_toml(const TomlValue& table);

}  // namespace nav::detail
