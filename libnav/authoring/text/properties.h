#pragma once

#include "authoring/text/toml_value.h"
#include "nav/edit.h"

namespace nav::detail {

constexpr int deepest_property = 64;

/// The members of a table, equal to those that the same values give in JSON. Throws `Failure`.
Properties properties_of_toml(const TomlValue& table);

}  // namespace nav::detail
