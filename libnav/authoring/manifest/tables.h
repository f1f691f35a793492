#pragma once

#include "authoring/manifest/world_spec.h"
#include "authoring/text/toml_value.h"

// Each function reads one table of a manifest, and throws `Failure` with the line. The caller checks that names refer
// to something.

namespace nav::detail {

/// Returns the table's `padding`, or zero if it has none.
Padding read_padding(const TomlValue& table);

/// The caller fills in the result's `nodes`.
ModifierSpec read_modifier(const TomlValue& table);

/// The caller fills in the link's ends.
Link read_link(const TomlValue& table);

MediumRule read_medium_rule(const TomlValue& table);

Entity read_entity(const TomlValue& table);

/// Reads a `[[filter]]` table, which has a `name` and any of the path and traveller settings.
Filter read_filter(const TomlValue& table);

/// Reads the `[collision]` of each file of a manifest.
void read_collision_tables(std::span<const TomlValue* const> tables, WorldSpec& spec);

/// Reads the patterns of such a table, or of an agent's `collision`.
void add_collision_patterns(const TomlValue& table, CollisionRule& rule);
/// Reads `[markers]`.
void add_marker_patterns(const TomlValue& table, Markers& markers);

}  // namespace nav::detail
