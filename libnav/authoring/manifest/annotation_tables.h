#pragma once

#include "authoring/manifest/world_spec.h"
#include "authoring/text/toml_value.h"

// Reads the tables of modifiers, links, medium rules and entities. The caller checks that names refer to something.

namespace nav::detail {

/// Returns the table's `padding`, or zero if it has none.
Padding read_padding(const TomlValue& table);

/// The caller fills in the result's `nodes`.
ModifierSpec read_modifier(const TomlValue& table);

/// The caller fills in the link's ends.
Link read_link(const TomlValue& table);

MediumRule read_medium_rule(const TomlValue& table);

Entity read_entity(const TomlValue& table);

}  // namespace nav::detail
