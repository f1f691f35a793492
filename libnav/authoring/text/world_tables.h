// Readers for the tables that manifests and scenarios have in common. Each throws `Failure` with the line.
#pragma once

#include "authoring/text/toml_value.h"
#include "base/failure.h"
#include "format/annotations.h"

namespace nav::detail {

/// Returns `part` if it is valid, and otherwise refuses `place`.
template <class Part>
Part validated_at(const TomlValue& place, Part part) {
    if (const auto result = guarded([&] { validate(part); }); !result) place.refuse(result.error().message);
    return part;
}

std::string name_or_none(const TomlValue& table, std::string_view key);
bool flag_or(const TomlValue& table, std::string_view key, bool usual);

Rotation read_rotation(const TomlValue& value);
Vec3 read_scale(const TomlValue& value);

/// A mesh comes back with no triangles, and with the path of its file as its name.
Obstacle read_shape(const TomlValue& table);

/// Reads `cost`, `area` and `medium`, and the volume if the table has `min` or `max`.
Modifier read_modifier_effect(const TomlValue& table);

/// The caller fills in the link's ends.
Link read_link(const TomlValue& table);

/// Reads a table such as `{ air = 2, water = 1.5 }`.
MediumCosts read_medium_costs(const TomlValue& table);

}  // namespace nav::detail
