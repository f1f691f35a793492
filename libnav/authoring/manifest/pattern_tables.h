#pragma once

#include "authoring/manifest/world_spec.h"
#include "authoring/text/toml_value.h"

// These functions read the tables that select parts of levels by name. They throw `Failure` with the line.

namespace nav::detail {

/// Reads `[collision]`, or an agent's `collision`.
void add_collision_patterns(const TomlValue& table, CollisionRule& rule);

/// Reads `[markers]`.
void add_marker_patterns(const TomlValue& table, Markers& markers);

}  // namespace nav::detail
