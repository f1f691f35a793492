#pragma once

#include <span>

#include "common/entities/entity_file.h"

namespace nav::tools {

/// Reads a table with the columns x, y and z, optionally `sublevel` and `obstacle`, and one for each property. `text`
/// must be UTF-8. Throws `Failure`, naming `file`.
std::vector<FileEntity> entities_from_csv(std::string_view text, const std::string& file);

/// Writes a table that `entities_from_csv` reads back to the same entities, but for their ids and holders.
std::string entities_csv(std::span<const Entity* const> entities);

}  // namespace nav::tools
