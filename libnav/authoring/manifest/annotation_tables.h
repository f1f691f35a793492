#pragma once

#include "authoring/manifest/world_spec.h"
#include "authoring/text/toml_value.h"

// The tables that say what space means and what is in it. Whether names refer to something is left to the caller.

namespace nav::detail {

/// A table's `padding`, if it has any.
Padding read_padding(const TomlValue& table);

/// Without its `nodes`.
ModifierSpec read_modifier(const TomlValue& table);

/// Without its ends.
Link read_link(const TomlValue& table);

MediumRule read_medium_rule(const TomlValue& table);

Entity read_entity(const TomlValue& table);

}  // namespace nav::detail
