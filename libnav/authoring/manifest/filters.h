#pragma once

#include "authoring/text/toml_value.h"
#include "format/path_settings.h"

namespace nav::detail {

/// Reads a `[[filter]]` table, which has a `name` and any of the path and traveller settings.
Filter read_filter(const TomlValue& table);

}  // namespace nav::detail
