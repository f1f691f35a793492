#pragma once

#include "authoring/manifest/world_spec.h"
#include "authoring/text/toml_value.h"

// The manifest's tables that pick parts of levels by name. Each throws `Failure`, with the line.

namespace nav::detail {

/// From `[collision]`, or an agent's `collision`.
void add_collision_patterns(const TomlValue& table, CollisionFilter& filter);

/// From `[markers]`.
void add_marker_patterns(const TomlValue& table, Markers& markers);

}  // namespace nav::detail
